import { pastState } from '../../core/ledger/state-at.js';
import { BadRequest, type RequestFor } from '../../core/payloads/request.js';
import { snapshotTime } from '../../core/snapshot-id.js';
import { isoTime, MINUTE, wholeSecond } from '../../core/time.js';
import type { Services } from '../services.js';
import { LedgerFiles } from '../store/ledger-files.js';
import { snapshotIds } from '../store/snapshots.js';
import type { Shown } from './ledger-answers.js';
import { entriesOf, limitsOf, stateAt } from './ledger-entries.js';

/** After the next sweep, the guard waits this long at most for the event of a change. */
const TO_NOTICE = 10 * MINUTE;

/** The latest snapshot, moved on by the ledger's entries since. So it also shows a state that lasted only seconds. */
export async function show(services: Services, { groupId, at: time }: RequestFor<'show'>): Promise<Shown> {
  const { clock, ec2, settings } = services;
  const at = time ? Date.parse(time) : clock.now();
  if (at > clock.now() + MINUTE) throw new BadRequest('at: must not be in the future.');
  const live = time ? undefined : await ec2.group(groupId);
  if (live) {
    const { name: groupName, vpcId, tags, rules } = live;
    return { groupId, groupName, vpcId, tags, at: isoTime(at), rules, doubts: [], unreadable: [], blindSpots: [] };
  }

  const files = new LedgerFiles(services, groupId);
  const baseline = await stateAt(services, groupId, at);
  const until = at + settings.sweepMinutes * MINUTE + TO_NOTICE;
  const entries = await entriesOf(services, files, groupId, wholeSecond(baseline?.at ?? 0), until);
  const past = pastState(baseline, entries, at);
  if (!past) throw await nothingKnown(services, groupId, at);
  const { group, rules, deletedAt, doubts } = past;
  return {
    ...{ groupId, groupName: group.name, vpcId: group.vpcId, tags: group.tags, at: isoTime(at) },
    rules: time && deletedAt ? [] : rules,
    deletedAt,
    doubts: time || deletedAt ? doubts : [...doubts, 'EC2 no longer has the group. These are its last known rules.'],
    ...(await limitsOf(services, files, { since: at, until: at })),
  };
}

async function nothingKnown(services: Services, groupId: string, at: number): Promise<BadRequest> {
  const oldest = (await snapshotIds(services, groupId, { limit: 1000 })).at(-1);
  if (oldest) {
    const first = isoTime(snapshotTime(oldest));
    return new BadRequest(
      `at: nothing is kept of ${groupId} at ${isoTime(at)}. Its earliest snapshot is from ${first}.`,
    );
  }
  return new BadRequest(`groupId: nothing is kept of a group ${groupId} in ${services.region} up to ${isoTime(at)}.`);
}
