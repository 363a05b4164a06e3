import * as z from 'zod/mini';
import { without } from '../rules/diff.js';
import { fingerprint, hash } from '../rules/fingerprint.js';
import { groupInfoSchema } from '../rules/group.js';
import { type Rule, ruleSchema } from '../rules/rule.js';
import { type Caller, callerSchema } from '../trail/call.js';
import { type GroupRecord, groupOf } from './record.js';
import { snapshotId } from './snapshot-id.js';

export const snapshotSchema = z.object({
  id: z.string(),
  group: groupInfoSchema,
  /** `known-good` is a copy of the known good, made for an incident. Every other cause is the group as it was. */
  cause: z.enum(['first-seen', 'change', 'known-good', 'before-restore', 'restore', 'accept']),
  caller: z.nullable(callerSchema),
  rules: z.array(ruleSchema),
  /** How many rules came and went since the group's previous state. */
  added: z.number(),
  removed: z.number(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

/** What a decision comes to: the record to store, and the snapshots to store before it. */
export interface Decision {
  record: GroupRecord;
  snapshots: Snapshot[];
}

export function unchanged(record: GroupRecord): Decision {
  return { record, snapshots: [] };
}

/** Collects the snapshots of one decision, and gives each a later time than the one before. */
export class Album {
  private readonly snapshots: Snapshot[] = [];
  private seen: Rule[];
  private lastAt: number;

  constructor(
    private readonly record: GroupRecord,
    private readonly now: number,
  ) {
    this.seen = record.seen;
    this.lastAt = record.lastSnapshotAt;
  }

  take(cause: Snapshot['cause'], rules: Rule[], caller: Caller | null = null): string {
    const group = groupOf(this.record);
    const previous = cause === 'known-good' ? rules : this.seen;
    const [added, removed] = [without(rules, previous).length, without(previous, rules).length];
    this.lastAt = Math.max(this.now, this.lastAt + 1);
    const id = snapshotId(this.lastAt, hash(`${cause} ${fingerprint(rules)}`));
    this.snapshots.push({ id, group, cause, caller, rules, added, removed });
    if (cause !== 'known-good') this.seen = rules;
    return id;
  }

  /** A snapshot of the group, unless the latest one shows the same. */
  takeIfChanged(rules: Rule[], caller: Caller | null): string | undefined {
    if (this.lastAt === 0) return this.take('first-seen', rules, caller);
    return fingerprint(rules) === fingerprint(this.seen) ? undefined : this.take('change', rules, caller);
  }

  /** The id of a snapshot from this decision that holds these rules. An older one may be about to expire. */
  latest(rules: Rule[]): string {
    const same = this.snapshots.findLast((snapshot) => fingerprint(snapshot.rules) === fingerprint(rules));
    return same?.id ?? this.take('change', rules);
  }

  close(record: GroupRecord): Decision {
    return { record: { ...record, seen: this.seen, lastSnapshotAt: this.lastAt }, snapshots: this.snapshots };
  }
}
