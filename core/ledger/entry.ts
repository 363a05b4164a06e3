import * as z from 'zod/mini';
import { alertSchema, holdsSchema, operatorSchema } from '../alerts/alert.js';
import { CHECK_IDS } from '../policy/finding.js';
import { DIRECTIONS, ruleSchema } from '../rules/rule.js';
import { callerSchema, callSchema } from '../trail/call.js';

const { outcome, state, severity, ending, wouldRestore, noTrail } = alertSchema.shape;

export const entrySchema = z.object({
  /** CloudTrail's `eventID` for a call. No two entries share one. */
  id: z.string(),
  /** That of a call or an unexplained change has whole seconds. */
  time: z.iso.datetime(),
  account: z.string(),
  region: z.string(),
  /** Null where it is about every group, or where CloudTrail does not say which. */
  groupId: z.nullable(z.string()),
  groupName: z.optional(z.string()),
  /** An `alert` is what the guardrail said. It is no change, so `changes` does not list it. */
  kind: z.enum([...callSchema.shape.kind.options, 'unexplained', 'operator', 'alert']),
  /** Null when nothing says who it was. An operator's is as the request stated it. */
  caller: z.nullable(callerSchema),
  /** One of the guardrail's functions made this call. */
  byGuardrail: z.optional(z.boolean()),
  added: z.array(ruleSchema),
  removed: z.array(ruleSchema),
  /** EC2's code, if the call failed. It then added and removed nothing. */
  error: z.optional(z.string()),
  /** What a failed call, a Modify or a change of descriptions asked for. A Modify gives no direction. */
  requested: z.optional(z.array(z.extend(ruleSchema, { direction: z.optional(z.enum(DIRECTIONS)) }))),
  /** The rules that the call named by id alone. */
  ruleIds: z.optional(z.array(z.string())),

  /** Of a `create`. Tags are a list, because Athena cannot read two keys that differ only in letter case. */
  vpcId: z.optional(z.string()),
  tags: z.optional(z.array(z.object({ key: z.string(), value: z.string() }))),

  /** An `unexplained` change happened after this time, and was noticed at `time`. */
  after: z.optional(z.iso.datetime()),
  /** What no event explains is that the group has gone. */
  deleted: z.optional(z.boolean()),

  incidentId: z.optional(z.string()),
  /** The guardrail's own account of it, in sentences. */
  why: z.optional(z.string()),
  /** What an operator asked for, and the reason in the operator's words. */
  action: z.optional(operatorSchema.shape.action),
  reason: z.optional(z.string()),
  /** Of an `alert`, whose `added` and `removed` are what the guardrail changed. */
  alert: z.optional(
    z.object({
      ...{ outcome, state, severity, ending, wouldRestore, noTrail },
      checks: z.array(z.enum(CHECK_IDS)),
      holds: holdsSchema,
      /** The rules that it names as lost, whether or not they were restored. */
      lost: z.array(ruleSchema),
    }),
  ),
});

/** One line of the ledger. */
export type Entry = z.infer<typeof entrySchema>;

export function timeOf({ time }: Pick<Entry, 'time'>): number {
  return Date.parse(time);
}
