import { byRule } from '../model/known-rules.js';
import type { GroupRecord, Unexplained } from '../model/record.js';
import { wasCreated } from '../model/record.js';
import { without } from '../rules/diff.js';
import { isAllowAllEgress, type Rule } from '../rules/rule.js';
import { DAY } from '../time.js';
import type { Journal, Touch } from '../trail/journal.js';
import { journalOf } from './call-memory.js';

// What the ledger cannot learn from events. It is stored with the decision, so a function that dies loses none of it.

/** As long as the guard's queue keeps the message whose handling tells the ledger. */
const KEPT_FOR = 4 * DAY;

/** Notes the rules that came or went between two versions of a record with no event to say so. */
export function withUnexplainedRules(before: GroupRecord, after: GroupRecord, known?: Journal): GroupRecord {
  const [came, went] = [without(after.seen, before.seen), without(before.seen, after.seen)];
  if (came.length + went.length === 0) return after;
  const journal = known ?? journalOf({ ...before, calls: after.calls }, after.seen);
  // The events of a deploy that `run` has reported may never come.
  const isEvent = (touch: Touch | undefined): boolean => !!touch && touch.call.reportedSince === undefined;
  const present = byRule(after.present ?? []);
  const wasThereFirst = (rule: Rule): boolean =>
    before.lastSnapshotAt === 0 && (!!present(rule)?.original || (wasCreated(before) && isAllowAllEgress(rule)));
  const added = came.filter((rule) => !isEvent(journal.addition(rule)) && !wasThereFirst(rule));
  const removed = went.filter((rule) => !journal.removals(rule).some(isEvent));
  if (added.length + removed.length === 0) return after;
  return noting(after, { after: before.lastSnapshotAt, at: after.lastSnapshotAt, added, removed });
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
