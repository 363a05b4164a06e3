import * as z from 'zod/mini';
import { alertSchema, skippedSchema } from '../alerts/alert.js';
import type { GroupInfo } from '../rules/group.js';
import { groupInfoSchema } from '../rules/group.js';
import { DIRECTIONS, ruleSchema } from '../rules/rule.js';
import { notedCallSchema } from '../trail/journal.js';
import { incidentSchema } from './incident.js';
import { judgementSchema } from './judgement.js';
import { presentSchema, removalSchema } from './known-rules.js';
import { watchSchema } from './watch.js';

const overruledSchema = z.object({ session: z.string(), direction: z.enum(DIRECTIONS) });

const restoreSchema = z.object({
  /** Sent when the restore ends, with the outcome filled in. It says whether an operator asked for it. */
  alert: alertSchema,
  decidedAt: z.number(),
  /** The `seq` of the last call that was known then. */
  decidedAfter: z.number(),
  add: z.array(ruleSchema),
  revoke: z.array(ruleSchema),
  redescribe: z.array(ruleSchema),
  /** The keys of the rules of a state that an operator wants the group to equal. It becomes the known good. */
  target: z.optional(z.array(z.string())),
  /** An operator's restore without `force` or a snapshot. If it is interrupted, it skips what has turned out to need force. */
  isCareful: z.optional(z.boolean()),
  /** Whose wipes it undoes. */
  overrules: z.optional(z.array(overruledSchema)),
  /** Directions that the revokes must not leave empty. */
  keepFilled: z.array(z.enum(DIRECTIONS)),
  skipped: z.array(skippedSchema),
  /** Keys of the rules that EC2 is known to have added. They are never written twice. */
  written: z.array(z.string()),
  /** When the last write was answered. From then on only the confirmation is left. */
  writtenAt: z.optional(z.number()),
  /** The operator has been told that it is taking long. */
  warned: z.optional(z.boolean()),
});
/** A restore that was decided and is not yet confirmed. */
export type Restore = z.infer<typeof restoreSchema>;

const quarantineSchema = z.object({
  since: z.number(),
  /** When it was released. What was revoked before then is not restored afterwards. */
  until: z.optional(z.number()),
  reason: z.string(),
  snapshotBefore: z.string(),
  /** The id and key of each rule that the group had when it began. */
  had: z.array(z.string()),
});
export type Quarantine = z.infer<typeof quarantineSchema>;

const unexplainedSchema = z.object({
  /** It happened between these two times. */
  after: z.number(),
  at: z.number(),
  added: z.array(ruleSchema),
  removed: z.array(ruleSchema),
  deleted: z.optional(z.boolean()),
});
export type Unexplained = z.infer<typeof unexplainedSchema>;

export const recordSchema = z.object({
  groupId: z.string(),
  group: z.optional(groupInfoSchema),
  /** Absent until the group has been judged once. */
  present: z.optional(z.array(presentSchema)),
  removals: z.array(removalSchema),
  /** The rules in the latest snapshot of the group. */
  seen: z.array(ruleSchema),
  lastSnapshotAt: z.number(),
  calls: z.array(notedCallSchema),
  lastSeq: z.number(),
  /** Calls up to this `seq` have been judged. */
  judgedSeq: z.number(),
  lastEventAt: z.optional(z.number()),
  watch: watchSchema,
  /** The open ones. */
  incidents: z.array(incidentSchema),
  /** When each finding that is alerted at most once a day was last alerted. */
  reported: z.record(z.string(), z.number()),
  /** The findings of the last hour, each as a hash, to tell when one keeps coming back. */
  recent: z.array(z.object({ hash: z.string(), at: z.number() })),
  /** The wipes that we have undone within a day, until it is clear that their authors have let it stand. */
  overruled: z.array(z.extend(overruledSchema, { incidentId: z.string(), at: z.number(), afterSeq: z.number() })),
  quarantine: z.optional(quarantineSchema),
  /** For `explain`, oldest first. */
  judgements: z.array(judgementSchema),
  /** For the ledger: the latest changes that no event explained, oldest first. */
  unexplained: z.optional(z.array(unexplainedSchema)),
  restore: z.optional(restoreSchema),
  outbox: z.array(alertSchema),
  /** Whoever holds this alone writes to EC2, sends the outbox and judges. Others may only note calls. */
  lease: z.optional(z.object({ holder: z.string(), until: z.number() })),
});
/** All that the guardrail remembers of one group. */
export type GroupRecord = z.infer<typeof recordSchema>;

export function newRecord(groupId: string): GroupRecord {
  return {
    groupId,
    removals: [],
    seen: [],
    lastSnapshotAt: 0,
    calls: [],
    lastSeq: 0,
    judgedSeq: 0,
    watch: {},
    incidents: [],
    reported: {},
    recent: [],
    overruled: [],
    judgements: [],
    outbox: [],
  };
}

export function standingQuarantine({ quarantine }: GroupRecord): Quarantine | undefined {
  return quarantine?.until === undefined ? quarantine : undefined;
}

export function hasWork({ restore, outbox }: GroupRecord): boolean {
  return restore !== undefined || outbox.length > 0;
}

export function wasCreated({ calls }: GroupRecord): boolean {
  return calls.some(({ kind, result }) => kind === 'create' && result === 'ok');
}

/** What is known of the group, which before its first read is only the id. */
export function groupOf({ group, groupId }: GroupRecord): GroupInfo {
  return group ?? { id: groupId, name: '', tags: {} };
}

export function isLeased({ lease }: GroupRecord, now: number): boolean {
  return lease !== undefined && lease.until > now;
}

/** The write that records work also takes the lease on it, so whoever decided is the one who acts. */
export function leased(record: GroupRecord, lease: GroupRecord['lease']): GroupRecord {
  return { ...record, lease: hasWork(record) ? lease : undefined };
}
