import pMap from 'p-map';
import type { Alert } from '../../core/alerts/alert.js';
import { groupBy } from '../../core/group-by.js';
import { type HubMessage, readHubMessage } from '../../core/hub/envelope.js';
import type { InstallRecord } from '../../core/hub/install-record.js';
import type { Member, Report } from '../../core/hub/messages.js';
import { openIn, withAlert } from '../../core/hub/open-incidents.js';
import { claimedIds, relayed } from '../../core/hub/relay.js';
import { heard } from '../../core/hub/silence.js';
import { alarmAlert } from '../../core/hub/trouble.js';
import { publish } from '../act/publisher.js';
import { leaveToReminder, retrySoon } from '../act/retries.js';
import { sendHeld } from '../act/send-held.js';
import { reportUnreadable } from '../act/unreadable.js';
import type { Message } from '../aws/queue.js';
import { claimId, installKey, installOf } from '../store/installs.js';
import { read, S3_CONCURRENCY } from '../store/objects.js';
import { amend } from './records.js';
import { type HubServices, hubContextOf } from './services.js';

/** Each member's messages in the order of their times, and the members at once. Gives the ids of those that must come again. */
export async function receive(services: HubServices, messages: readonly Message[]): Promise<string[]> {
  const now = services.clock.now();
  const letters = messages.map((message) => ({ message, content: readHubMessage(message.body, now) }));
  const timeOf = ({ content }: (typeof letters)[number]): number =>
    content.kind === 'report' ? Date.parse(content.report.detail.time) : 0;
  const bySender = groupBy(
    letters.sort((a, b) => timeOf(a) - timeOf(b)),
    ({ content }) => (content.kind === 'report' ? installKey(content.member) : content.kind),
  );
  const failed: string[] = [];
  await pMap(bySender.values(), async (own) => {
    for (const { message, content } of own) {
      try {
        await handle(services, message, content).catch((error) => reportUnreadable(services, error));
      } catch (error) {
        failed.push(message.id);
        await retrySoon(services, error, [message]);
      }
    }
  });
  return failed;
}

async function handle(services: HubServices, message: Message, content: HubMessage): Promise<void> {
  switch (content.kind) {
    case 'report':
      return take(services, content.member, content.report);
    case 'reminder':
      return sendHeld(services, message.receives > 1).catch((error) => leaveToReminder(services, error, [message]));
    case 'malformed':
      services.log.error('Set aside a malformed message', { messageId: message.id, why: content.why });
      return services.inbox.setAside(message.body, content.why);
  }
}

async function take(services: HubServices, member: Member, report: Report): Promise<void> {
  const context = hubContextOf(services);
  // A member could make up regions without end. Its alerts are told all the same.
  const record = async (change: (before: InstallRecord) => InstallRecord): Promise<unknown> =>
    services.organization.regions.includes(member.region) && amend(services, member, change);
  if (report['detail-type'] === 'Heartbeat') {
    const { region: _region, ...heartbeat } = report.detail;
    await record((before) => heard(before, heartbeat, context));
    return;
  }
  const alert =
    report['detail-type'] === 'Alarm'
      ? alarmAlert(report.detail, member, context)
      : await vouchedFor(services, report.detail, member);
  if ('isFirstAllClear' in report.detail && report.detail.isFirstAllClear) {
    const { value } = await read(services, installOf(member, context.now));
    if (!openIn(value).some(({ incidentId }) => incidentId === alert.incidentId)) return;
  }
  // Neither waits for the other: a broken record must not hold an alert back, nor a broken topic keep the overview green.
  const results = await Promise.allSettled([publish(services, alert), record((before) => withAlert(before, alert))]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

async function vouchedFor(services: HubServices, alert: Alert, member: Member): Promise<Alert> {
  const own = await pMap(claimedIds(alert), async (id) => ((await claimId(services, id, member)) ? [id] : []), {
    concurrency: S3_CONCURRENCY,
  });
  return relayed(alert, member, new Set(own.flat()), services.partition);
}
