import type { Settings } from '../policy/settings.js';
import { byKey, without } from '../rules/diff.js';
import { hash } from '../rules/fingerprint.js';
import { type Rule, ruleKey, ruleKeys } from '../rules/rule.js';
import { SECOND, wholeSecond } from '../time.js';
import type { Journal, Touch } from '../trail/journal.js';
import { type GroupRecord, wasCreated } from './record.js';
import { backoff, MAX_READ_LAG, maxUnsettled, unsettle } from './schedule.js';
import { replaceSuspects } from './urgency.js';

/** `failed-replace` judges only that. `overdue` judges everything, on hold. */
export type Readiness = 'wait' | 'failed-replace' | 'settled' | 'overdue';

/** Whether this read of the group can be judged, and the record that says when to read again if not. */
export function readiness(
  noted: GroupRecord,
  live: readonly Rule[],
  journal: Journal,
  settings: Settings,
  now: number,
): [Readiness, GroupRecord] {
  const record = { ...watchUnexplained(noted, live, journal, settings, now), urgent: undefined, rereadAt: undefined };
  const doubts = contradicted(journal, live, now);
  const reread = (touches: Touch[]): number => backoff(Math.max(...touches.map(({ call }) => call.notedAt)), now);

  const suspects = noted.urgent ? replaceSuspects(record, settings).map(({ rule }) => rule) : [];
  const suspectKeys = ruleKeys(suspects);
  const suspectDoubts = doubts.filter(({ rule }) => suspectKeys.has(ruleKey(rule)));
  if (suspectDoubts.length > 0) return ['wait', { ...record, urgent: true, rereadAt: reread(suspectDoubts) }];
  if (without(suspects, live).length > 0) return ['failed-replace', record];

  if (doubts.length === 0 && now >= (record.quietAt ?? 0)) return ['settled', record];
  const unsettledSince = record.unsettledSince ?? now;
  if (now >= unsettledSince + maxUnsettled(settings)) return ['overdue', record];
  return ['wait', { ...record, unsettledSince, rereadAt: doubts.length > 0 ? reread(doubts) : undefined }];
}

/** No call has come since the group was last seen, and every difference from the known good has been judged. */
export function isOnlyWaiting({
  calls,
  lastSnapshotAt,
  knownGood = [],
  seen,
  unexplained,
  urgent,
}: GroupRecord): boolean {
  const present = knownGood.filter(({ missingSince }) => missingSince === undefined).map(({ rule }) => rule);
  const differs = without(present, seen).length + without(seen, present).length > 0;
  return !differs && !unexplained && !urgent && calls.every(({ notedAt }) => notedAt <= lastSnapshotAt);
}

/** The recent successful calls whose effect this read does not show. */
export function contradicted(journal: Journal, live: readonly Rule[], now: number): Touch[] {
  const liveRules = byKey(live);
  return journal.allHistories().flatMap((history) => {
    const last = history.at(-1);
    if (!last || now >= last.call.notedAt + MAX_READ_LAG) return [];
    const shown = liveRules.get(ruleKey(last.rule));
    const known = journal.sighting(last.rule);
    // Under another id it is a later rule, whose event has not come yet.
    const showsOldRule = !!shown && !!known && shown.id === known.rule.id && wholeSecond(known.since) <= last.call.at;
    const { id } = last.rule;
    if (last.effect === 'added') return !shown || (showsOldRule && id && id !== shown.id) ? last : [];
    const wasRevoked = history.some(({ effect, rule }) => effect === 'removed' && rule.id === shown?.id);
    return shown && (wasRevoked || showsOldRule || (!id && !known)) ? last : [];
  });
}

/** A change without an event has no time of its own, so it counts from when a read first shows it. */
export function watchUnexplained(
  record: GroupRecord,
  live: readonly Rule[],
  journal: Journal,
  settings: Settings,
  now: number,
): GroupRecord {
  if (!record.knownGood && wasCreated(record)) return record;
  const unexplained = [
    ...without(live, record.seen).filter((rule) => !journal.addition(rule)),
    ...without(record.seen, live).filter((rule) => journal.removals(rule).length === 0),
  ];
  if (unexplained.length === 0) return record;
  const change = hash(unexplained.map(ruleKey).sort().join());
  if (change === record.unexplained) return record;
  return unsettle({ ...record, unexplained: change }, now + settings.settleSeconds * SECOND, now);
}
