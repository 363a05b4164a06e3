import { blindSpotsIn } from '../../core/ledger/blind-spots.js';
import { type Entry, timeOf } from '../../core/ledger/entry.js';
import { LATEST_EVENT } from '../../core/ledger/late-events.js';
import { LONGEST_RESTORE } from '../../core/ledger/own-writes.js';
import { type Baseline, dependsOnNeighbours, firstNeedingBaseline, resolve } from '../../core/ledger/resolve.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { GroupInfo } from '../../core/rules/group.js';
import { snapshotTime } from '../../core/snapshot-id.js';
import { DAY, isoTime, MINUTE } from '../../core/time.js';
import type { Services } from '../services.js';
import { LedgerFiles } from '../store/ledger-files.js';
import { ifUnreadable, read } from '../store/objects.js';
import { readRecord } from '../store/records.js';
import { SWEEP_STATE } from '../store/shared.js';
import { readSnapshot, snapshotIds } from '../store/snapshots.js';
import type { LedgerAnswer } from './ledger-answers.js';

/** A group's entries between two times, resolved and oldest first. */
export async function entriesOf(
  services: Services,
  files: LedgerFiles,
  groupId: string | null,
  from: number,
  until: number,
): Promise<Entry[]> {
  const isWithin = (entry: Entry): boolean => timeOf(entry) >= from && timeOf(entry) <= until;
  const own = await files.linesOf(groupId, from, until);
  if (!groupId || !dependsOnNeighbours(own)) return resolve(own).filter(isWithin);
  // A change that is older than a day has a snapshot, so the baseline and these lines leave nothing out.
  const lines = await files.linesOf(groupId, from - LATEST_EVENT, until + LONGEST_RESTORE);
  const first = firstNeedingBaseline(lines);
  const baseline = first && (await stateAt(services, groupId, timeOf(first) - 1));
  return resolve(lines, baseline).filter(isWithin);
}

/** The latest state that is stored from this time or before. One that has outlived its snapshot is still in the record. */
export async function stateAt(
  services: Services,
  groupId: string,
  at: number,
): Promise<(Baseline & { group: GroupInfo }) | undefined> {
  const unreadable = ifUnreadable<Snapshot | undefined>(undefined);
  for (const id of await snapshotIds(services, groupId, { limit: 5, notLaterThan: at })) {
    const snapshot = await readSnapshot(services, groupId, id).catch(unreadable);
    if (snapshot && snapshot.cause !== 'known-good') return { ...snapshot, at: snapshotTime(id) };
  }
  const {
    group,
    seen,
    lastSnapshotAt = 0,
  } = (await readRecord(services, groupId).catch(ifUnreadable(undefined)))?.value ?? {};
  return group && seen && lastSnapshotAt > 0 && lastSnapshotAt <= at
    ? { group, rules: seen, at: lastSnapshotAt }
    : undefined;
}

/** What an answer about this period cannot show. */
export async function limitsOf(
  services: Services,
  files: LedgerFiles,
  { since, until, nextToken }: { since: number; until: number; nextToken?: string },
): Promise<LedgerAnswer> {
  const { clock, settings } = services;
  const sweepInterval = settings.sweepMinutes * MINUTE;
  const ofNoGroup = new LedgerFiles(services, null);
  const [state, lines] = await Promise.all([
    read(services, SWEEP_STATE).catch(ifUnreadable(undefined)),
    // A trail that stays off is alerted once a day.
    nextToken ? [] : ofNoGroup.linesOf(null, since - DAY - sweepInterval, until + sweepInterval),
  ]);
  const keptSince = Math.max(state?.value.deployed?.firstAt ?? clock.now(), clock.now() - settings.historyDays * DAY);
  const unreadable = new Map([...files.unreadable, ...ofNoGroup.unreadable].map((file) => [file.key, file]));
  return {
    keptSince: since < keptSince ? isoTime(keptSince) : undefined,
    unreadable: [...unreadable.values()].sort((a, b) => b.key.localeCompare(a.key)),
    blindSpots: blindSpotsIn(resolve(lines), sweepInterval).filter(
      (spot) => Date.parse(spot.from) <= until && (!spot.until || Date.parse(spot.until) >= since),
    ),
  };
}
