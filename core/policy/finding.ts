import * as z from 'zod/mini';
import { DIRECTIONS, ruleKey, ruleSchema } from '../rules/rule.js';
import { callerSchema, portsSchema } from '../trail/call.js';

/** The gravest comes first. */
const LOSS_CHECK_IDS = ['failed-replace', 'failed-swap', 'empty-group', 'lost-rules', 'rule-removed'] as const;
export const CHECK_IDS = [
  ...LOSS_CHECK_IDS,
  'duplicate-peer',
  'ipv6-twin',
  'ignored-ports',
  'ownership-conflict',
  'open-to-world',
  'quarantine-broken',
] as const;
export type CheckId = (typeof CHECK_IDS)[number];

export const findingSchema = z.object({
  check: z.enum(CHECK_IDS),
  direction: z.enum(DIRECTIONS),
  /** The rules concerned. For a loss, those that are gone. */
  rules: z.array(ruleSchema),
  /** What is wrong, in one sentence that holds no text of a user's. */
  message: z.string(),
  /** Other rules that the group lacks: the rest of a rejected request, what a failed swap asked for, or the IPv6 twin. */
  missing: z.optional(z.array(ruleSchema)),
  /** For a rejected duplicate and for `rule-removed`, who had added the rule, if that is known. */
  addedBy: z.optional(z.object({ caller: callerSchema, at: z.string() })),
  /** For a rejected duplicate, when the guardrail restored the rule that was already there. */
  restoredAt: z.optional(z.string()),
  /** EC2's error for the call behind the finding. */
  errorCode: z.optional(z.string()),
  /** For `ignored-ports`, the ports that were asked for. */
  askedPorts: z.optional(portsSchema),
});

/** One check failing on one group. */
export type Finding = z.infer<typeof findingSchema>;

export function isLoss({ check }: Pick<Finding, 'check'>): boolean {
  return LOSS_CHECK_IDS.some((id) => id === check);
}

/** Higher for a graver loss, and negative for a check that finds none. */
export function gravity(check: CheckId | undefined): number {
  const leastFirst: (CheckId | undefined)[] = LOSS_CHECK_IDS.toReversed();
  return leastFirst.indexOf(check);
}

export function isGraver(one: CheckId | undefined, other: CheckId | undefined): boolean {
  return gravity(one) > gravity(other);
}

/** A loss stays the same finding while its rules come and go. */
export function findingKey(finding: Finding): string {
  const subject = isLoss(finding) ? finding.direction : finding.rules.map(ruleKey).sort().join(', ');
  return `${finding.check} ${subject}`;
}
