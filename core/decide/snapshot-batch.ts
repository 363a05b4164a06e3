import { groupBy } from '../group-by.js';
import { type GroupRecord, groupOf } from '../model/record.js';
import type { Snapshot } from '../model/snapshot.js';
import { without } from '../rules/diff.js';
import { fingerprint, hash } from '../rules/fingerprint.js';
import type { Rule } from '../rules/rule.js';
import { snapshotId, storedAgainId } from '../snapshot-id.js';
import { DAY } from '../time.js';
import type { Caller } from '../trail/call.js';
import { sessionOf } from '../trail/call.js';
import type { Journal, Touch } from '../trail/journal.js';
import type { Decision } from './decision.js';
import { withUnexplainedRules } from './unexplained.js';

/** Collects the snapshots of one decision, and gives each a later time than the one before. */
export class SnapshotBatch {
  private readonly snapshots: Snapshot[] = [];
  private seen: Rule[];
  private lastAt: number;

  constructor(
    private readonly record: GroupRecord,
    private readonly now: number,
    private readonly journal?: Journal,
  ) {
    this.seen = record.seen;
    this.lastAt = record.lastSnapshotAt;
  }

  take(cause: Snapshot['cause'], rules: Rule[], caller: Caller | null = null): string {
    const group = groupOf(this.record);
    const previous = cause === 'known-good' ? rules : this.seen;
    const [added, removed] = [without(rules, previous), without(previous, rules)];
    const callers = this.journal && sharesOf(added, removed, this.journal);
    if (this.snapshots.length === 0) this.snapshots.push(...storedAgain(this.record, this.now));
    this.lastAt = Math.max(this.now, this.lastAt + 1);
    const id = snapshotId(this.lastAt, hash(`${cause} ${fingerprint(rules)}`));
    this.snapshots.push({ id, group, cause, caller, callers, rules, added: added.length, removed: removed.length });
    if (cause !== 'known-good') this.seen = rules;
    return id;
  }

  /** A snapshot of the group, unless the latest one shows the same. */
  takeIfChanged(rules: Rule[], caller: Caller | null): string | undefined {
    if (this.lastAt === 0) return this.take('first-seen', rules, caller);
    return fingerprint(rules) === fingerprint(this.seen) ? undefined : this.take('change', rules, caller);
  }

  close(record: GroupRecord): Decision {
    const moved = { ...record, seen: this.seen, lastSnapshotAt: this.lastAt };
    return { record: withUnexplainedRules(this.record, moved, this.now, this.journal), snapshots: this.snapshots };
  }
}

/** S3 expires an object by the UTC day on which it was made, and a state is to be kept from the day on which it ends. */
export function storedAgain(record: GroupRecord, endsAt: number): Snapshot[] {
  const { lastSnapshotAt, seen: rules } = record;
  if (lastSnapshotAt === 0 || Math.floor(lastSnapshotAt / DAY) === Math.floor(endsAt / DAY)) return [];
  const id = storedAgainId(lastSnapshotAt);
  return [{ id, group: groupOf(record), cause: 'long-standing', caller: null, rules, added: 0, removed: 0 }];
}

function sharesOf(added: readonly Rule[], removed: readonly Rule[], journal: Journal): Snapshot['callers'] {
  const touches = [
    ...added.map((rule) => journal.addition(rule)),
    ...removed.map((rule) => journal.removals(rule).at(-1)),
  ];
  const inOrder = touches.filter((touch) => touch !== undefined).sort((a, b) => a.call.at - b.call.at);
  const shares = [...groupBy(inOrder, ({ call }) => sessionOf(call)).values()].flatMap((some) => {
    const count = (wanted: Touch['effect']): number => some.filter(({ effect }) => effect === wanted).length;
    return some[0] ? { caller: some[0].call.caller, added: count('added'), removed: count('removed') } : [];
  });
  return shares.length > 1 ? shares : undefined;
}
