import { byRule, rulesOf } from '../model/known-rules.js';
import type { GroupRecord, Unexplained } from '../model/record.js';
import { wasCreated } from '../model/record.js';
import { byKey, distinct, without } from '../rules/diff.js';
import { isAllowAllEgress, type Rule, ruleKey } from '../rules/rule.js';
import { DAY } from '../time.js';
import type { Journal, Touch } from '../trail/journal.js';
import { journalOf } from './call-memory.js';

// What the ledger cannot learn from events. It is stored with the decision, so a function that dies loses none of it.

/** As long as the guard's queue keeps the message whose handling tells the ledger. */
const KEPT_FOR = 4 * DAY;

/** Notes the rules that came or went between two versions of a record with no event to say so. */
export function withUnexplainedRules(
  before: GroupRecord,
  after: GroupRecord,
  now: number,
  known?: Journal,
): GroupRecord {
  const [came, went] = [without(after.seen, before.seen), without(before.seen, after.seen)];
  if (came.length + went.length === 0 && before.judgedSeq === after.judgedSeq) return after;
  const journal = known ?? journalOf({ ...before, calls: after.calls }, after.seen);
  // The events of a deploy that `run` has reported may never come.
  const isEvent = (touch: Touch | undefined): boolean => !!touch && touch.call.reportedSince === undefined;
  const present = byRule(after.present ?? []);
  const wasThereFirst = (rule: Rule): boolean =>
    before.lastSnapshotAt === 0 && (!!present(rule)?.original || (wasCreated(before) && isAllowAllEgress(rule)));
  // A call was heard of, and the one that undid it was not. The group is then as it was before both.
  const seen = byKey(after.seen);
  const undone = journal.allHistories().flatMap((history) => {
    const last = history.at(-1);
    const isJudgedNow = last && last.call.seq > before.judgedSeq && last.call.seq <= after.judgedSeq;
    return isJudgedNow && seen.has(ruleKey(last.rule)) === (last.effect === 'removed') ? last : [];
  });
  const added = distinct([
    ...came.filter((rule) => !isEvent(journal.addition(rule)) && !wasThereFirst(rule)),
    ...undone.flatMap(({ rule }) => seen.get(ruleKey(rule)) ?? []),
  ]);
  const removed = distinct([
    ...went.filter((rule) => !journal.removals(rule).some(isEvent)),
    ...without(rulesOf(undone), after.seen),
  ]);
  if (added.length + removed.length === 0) return after;
  const since = Math.min(before.lastSnapshotAt, ...undone.map(({ call }) => call.at));
  return noting(after, { after: since, at: now, added, removed });
}

/** For a group that is found to be gone, with no Delete among its calls. */
export function withUnexplainedDeletion(record: GroupRecord, now: number): GroupRecord {
  return noting(record, { after: record.lastSnapshotAt, at: now, added: [], removed: record.seen, deleted: true });
}

/** Whether an invocation must tell the ledger to read the record. An earlier attempt may have died before it did. */
export function hasNewsForLedger(found: GroupRecord | undefined, left: GroupRecord, redelivered: boolean): boolean {
  const latest = left.unexplained?.at(-1);
  return latest !== undefined && (redelivered || latest.at !== found?.unexplained?.at(-1)?.at);
}

function noting(record: GroupRecord, change: Unexplained): GroupRecord {
  const recent = (record.unexplained ?? []).filter(({ at }) => at > change.at - KEPT_FOR);
  return { ...record, unexplained: [...recent, change] };
}
