import pMap from 'p-map';
import type { Alert } from '../../core/alerts/alert.js';
import { fitsSns } from '../../core/alerts/sns-message.js';
import type { InstallRecord } from '../../core/hub/install-record.js';
import type { AlarmChange, Heartbeat, Member, MemberReport } from '../../core/hub/messages.js';
import { isOvertaken, openIn, withAlert } from '../../core/hub/open-incidents.js';
import { claimable, idsIn, relayed, renamed } from '../../core/hub/relay.js';
import { heard } from '../../core/hub/silence.js';
import { alarmAlert } from '../../core/hub/trouble.js';
import { NotStored, publish, send } from '../act/publisher.js';
import type { Message } from '../aws/queue.js';
import { claimId, installOf } from '../store/installs.js';
import { read, S3_CONCURRENCY, UnreadableObject } from '../store/objects.js';
import { amend } from './records.js';
import { type HubServices, hubContextOf } from './services.js';

// What the hub does with each kind of report. If it throws, the message comes again.

export function take(services: HubServices, member: Member, report: MemberReport, message: Message): Promise<void> {
  switch (report['detail-type']) {
    case 'Heartbeat':
      return takeHeartbeat(services, member, report.detail);
    case 'Alarm':
      return takeAlarm(services, member, report.detail, message);
    case 'Alert':
      return takeAlert(services, member, report.detail, message);
  }
}

async function takeHeartbeat(services: HubServices, member: Member, heartbeat: Heartbeat): Promise<void> {
  const { time, version, condition: given } = heartbeat;
  const own = await owned(services, member, given?.open ?? []);
  const condition = given && { ...given, open: given.open.map((each) => renamed(each, member, own)) };
  await note(services, member, (record) => heard(record, { time, version, condition }, hubContextOf(services)));
}

async function takeAlarm(services: HubServices, member: Member, change: AlarmChange, message: Message): Promise<void> {
  const alert = alarmAlert(change, member, hubContextOf(services));
  if (change.isFirstAllClear) {
    const { value } = await read(services, installOf(member, services.clock.now()));
    if (!openIn(value).some(({ incidentId }) => incidentId === alert.incidentId)) return;
  }
  await tell(services, member, alert, message);
}

async function takeAlert(services: HubServices, member: Member, given: Alert, message: Message): Promise<void> {
  const asOwn = relayed(given, member, new Set(claimable(idsIn(given))), services.partition);
  // One that SNS refuses would hold up every alert that waits with it.
  if (!fitsSns(asOwn, services))
    return services.inbox.setAside(message.body, `The alert of account ${member.account} cannot be cut to SNS's size.`);
  const own = await owned(services, member, idsIn(given)).catch((error) =>
    withoutBucket(services, asOwn, message, error),
  );
  await tell(services, member, relayed(given, member, own, services.partition), message);
}

async function tell(services: HubServices, member: Member, alert: Alert, message: Message): Promise<void> {
  const record = await note(services, member, (before) => withAlert(before, alert)).catch(async (error) => {
    if (!(error instanceof UnreadableObject)) return withoutBucket(services, alert, message, error);
    await publish(services, alert);
    throw error;
  });
  if (record && isOvertaken(alert, record))
    return services.log.info('Overtaken by a later alert', { ...member, incidentId: alert.incidentId });
  await publish(services, alert).catch((error) => {
    if (!(error instanceof NotStored)) throw error;
    services.log.warn('Sent, but not stored', { error });
  });
}

/** An outage is told at once, and again when the bucket is back. An end waits, since its id may be another member's. */
async function withoutBucket(
  services: HubServices,
  alert: Alert,
  { receives }: Message,
  error: unknown,
): Promise<never> {
  const onlyOpens = [alert, ...(alert.digest?.groups ?? [])].every(({ state }) => state === 'open');
  if (receives === 1 && onlyOpens) await send(services, alert);
  throw error;
}

/** A member could make up regions without end, so those get no record. Its alerts are told all the same. */
async function note(
  services: HubServices,
  member: Member,
  change: (record: InstallRecord) => InstallRecord,
): Promise<InstallRecord | undefined> {
  return services.organization.regions.includes(member.region) ? amend(services, member, change) : undefined;
}

async function owned(services: HubServices, member: Member, parts: { incidentId?: string }[]): Promise<Set<string>> {
  const own = await pMap(claimable(parts), async (id) => ((await claimId(services, id, member)) ? [id] : []), {
    concurrency: S3_CONCURRENCY,
  });
  return new Set(own.flat());
}
