import pMap, { pMapIterable } from 'p-map';
import { lastHour } from '../../core/decide/breaker.js';
import { settingsVersion } from '../../core/decide/deploys.js';
import { forecast, outlook } from '../../core/decide/forecast.js';
import { knownGood } from '../../core/decide/known-good.js';
import { pausesOf } from '../../core/decide/pauses.js';
import type { OpenIncident } from '../../core/decide/summaries.js';
import { incidentSummaries, unreported } from '../../core/decide/summaries.js';
import { hasWork, standingQuarantine } from '../../core/model/record.js';
import { requireOwnRecords } from '../../core/model/sweep-state.js';
import type { RequestFor } from '../../core/payloads/request.js';
import { countByDirection } from '../../core/rules/rule.js';
import { isoTime } from '../../core/time.js';
import type { TrailStatus } from '../ports.js';
import type { Services, SweepServices } from '../services.js';
import { S3_CONCURRENCY, tolerantReader } from '../store/objects.js';
import { openGroupIds, openIncidents, recordIndex } from '../store/record-index.js';
import { readRecord } from '../store/records.js';
import { BREAKER, PAUSES, SWEEP_STATE } from '../store/shared.js';
import type { GroupStatus, Status } from './answers.js';
import { failingChannels, subscriptionCount, suspendedEmails } from './audience.js';
import { observeGroup, withFacts } from './group-access.js';
import { groupsAfter } from './many-groups.js';
import { pausesInForce } from './pause.js';

/** A page is closed at this size, so that the group which crosses it still fits in Lambda's 6 MB. */
const PAGE_BYTES = 3_000_000;

export async function status(services: SweepServices, { groupId, nextToken }: RequestFor<'status'>): Promise<Status> {
  const now = services.clock.now();
  const unreadable: string[] = [];
  const readShared = tolerantReader(services, unreadable);
  const trailRead = services.trails.status();
  const [records, pauses, breaker, sweeps, trail, subscriptions, failing, hubBacklog, group] = await Promise.all([
    recordIndex(services),
    readShared(PAUSES),
    readShared(BREAKER),
    readShared(SWEEP_STATE),
    trailRead,
    subscriptionCount(services),
    failingChannels(services, readShared),
    services.forwarding?.backlog(),
    groupId ? trailRead.then((trail) => groupStatus(services, groupId, trail)) : undefined,
  ]);
  requireOwnRecords(sweeps, services);
  const page = group
    ? { open: group.open, openNotShown: 0 }
    : await openPage(services, groupsAfter(openGroupIds(records), nextToken));
  const quarantined = [...records.entries]
    .filter(([id, entry]) => entry.quarantined && id === (groupId ?? id))
    .map(([id]) => id);
  const lastEventAt = [...records.entries.values()].reduce(
    (latest, entry) => Math.max(latest, entry.lastEventAt ?? 0),
    0,
  );
  return {
    mode: services.settings.mode,
    version: services.version,
    settingsVersion: settingsVersion(services.settings),
    ...page,
    quarantined: await quarantinesOf(services, nextToken ? [] : quarantined.sort()),
    pauses: pausesInForce(groupId ? pausesOf(pauses, groupId) : pauses.pauses, now),
    breaker: { restoredInLastHour: lastHour(breaker, now).length, limit: services.settings.maxRestoresPerHour },
    lastEvent: timeOrNull(lastEventAt),
    lastSweep: timeOrNull(sweeps.finishedAt),
    trail,
    subscriptions,
    suspendedEmails: suspendedEmails(sweeps.emails),
    failingChannels: failing,
    hubBacklog,
    unreadable: [...unreadable, ...records.unreadable.map(({ key }) => key)],
    group: group?.status,
  };
}

async function openPage(
  services: Services,
  groupIds: string[],
): Promise<Pick<Status, 'open' | 'openNotShown' | 'nextToken'>> {
  const open: OpenIncident[] = [];
  let [bytes, shown] = [0, 0];
  const summaries = pMapIterable(groupIds, (groupId) => openIncidents(services, [groupId]), {
    concurrency: S3_CONCURRENCY,
  });
  for await (const incidents of summaries) {
    open.push(...incidents);
    shown++;
    bytes += Buffer.byteLength(JSON.stringify(incidents));
    if (bytes > PAGE_BYTES) break;
  }
  return {
    open,
    openNotShown: groupIds.length - shown,
    nextToken: shown < groupIds.length ? groupIds[shown - 1] : undefined,
  };
}

async function quarantinesOf(services: Services, groupIds: string[]): Promise<Status['quarantined']> {
  const records = await pMap(groupIds, async (id) => (await readRecord(services, id)).value, {
    concurrency: S3_CONCURRENCY,
  });
  return records.flatMap((record) => {
    const { since, reason } = standingQuarantine(record) ?? {};
    return since && reason
      ? { groupId: record.groupId, groupName: record.group?.name, since: isoTime(since), reason }
      : [];
  });
}

/** From a fresh read, so it also shows what no event has announced yet. */
async function groupStatus(
  services: Services,
  groupId: string,
  trail: TrailStatus,
): Promise<{ status: GroupStatus; open: OpenIncident[] }> {
  const { value: record } = await readRecord(services, groupId);
  const observation = await observeGroup(services, record);
  const { group, context } = observation;
  return withFacts(services, observation, (found) => {
    const facts = { ...found, getsEvents: trail.logging !== false };
    const ahead = outlook(observation, facts);
    const status = {
      groupId,
      groupName: group.name,
      knownGood: record.present ? countByDirection(knownGood(record, context.now)) : null,
      live: countByDirection(group.rules),
      missing: ahead.blocked,
      lastEvent: timeOrNull(record.lastEventAt),
      busy: record.watch.settling !== undefined || hasWork(record),
      wipe: forecast(observation, facts, 'person'),
      failedDeploy: forecast(observation, facts, 'failed-deploy'),
    };
    return { status, open: [...incidentSummaries(ahead.record, context), ...unreported(ahead, context.now)] };
  });
}

function timeOrNull(at: number | undefined): string | null {
  return at ? isoTime(at) : null;
}
