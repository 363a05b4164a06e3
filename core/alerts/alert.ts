import * as z from 'zod/mini';
import { findingSchema } from '../policy/finding.js';
import { HOLD_IDS } from '../policy/hold-reasons.js';
import { SEVERITIES } from '../policy/severity.js';
import { ruleSchema, tagsSchema } from '../rules/rule.js';
import { callerSchema } from '../trail/call.js';

export const OUTCOMES = ['restored', 'partly-restored', 'alerted', 'failed', 'resolved', 'digest', 'operator'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const STATES = ['open', 'closed'] as const;
export type State = (typeof STATES)[number];

export const ENDINGS = ['fixed', 'accepted', 'deleted', 'expired'] as const;
export type Ending = (typeof ENDINGS)[number];

export const holdsSchema = z.array(z.enum(HOLD_IDS));

export const skippedSchema = z.object({
  rule: ruleSchema,
  /** What did not happen to it. */
  change: z.enum(['add', 'revoke', 'redescribe']),
  /** A hold's name, or why EC2 did not take the change: `quota`, `peer-gone`, `denied`, `rejected`, ... */
  cause: z.string(),
  /** The cause as a sentence. */
  why: z.string(),
});
export type Skipped = z.infer<typeof skippedSchema>;

const changesSchema = z.object({
  /** Rules that came back. `id` is the new id, and `formerId` the one that a deploy tool may still have in its state. */
  added: z.array(z.extend(ruleSchema, { formerId: z.optional(z.string()) })),
  revoked: z.array(ruleSchema),
  redescribed: z.array(ruleSchema),
  skipped: z.array(skippedSchema),
});
export type Changes = z.infer<typeof changesSchema>;

export const operatorSchema = z.object({
  action: z.enum(['restore', 'accept', 'pause', 'resume', 'quarantine', 'release', 'deploy']),
  /** Who sent the request, as the request itself stated. */
  by: z.optional(z.string()),
  /** The incident that the request named. */
  incidentId: z.optional(z.string()),
  undo: z.optional(z.boolean()),
  reason: z.optional(z.string()),
  until: z.optional(z.string()),
});

export const groupSummarySchema = z.object({
  /** Only in a hub's digest, where an empty `groupId` means that the alert was about that whole install. */
  account: z.optional(z.string()),
  region: z.optional(z.string()),
  groupId: z.string(),
  groupName: z.optional(z.string()),
  incidentId: z.optional(z.string()),
  /** Of that incident. A group that is only listed for what was already wrong has neither. */
  state: z.optional(z.enum(STATES)),
  severity: z.optional(z.enum(SEVERITIES)),
  findings: z.array(findingSchema),
  holds: holdsSchema,
  snapshotKnownGood: z.optional(z.string()),
  /** From here on, the fields of an alert that was folded into the digest. */
  outcome: z.optional(z.enum(OUTCOMES)),
  time: z.optional(z.string()),
  vpcId: z.optional(z.string()),
  /** Only those that a route looks at, to leave room for the other groups. */
  groupTags: z.optional(tagsSchema),
  ending: z.optional(z.enum(ENDINGS)),
  changes: z.optional(changesSchema),
  missing: z.optional(z.array(ruleSchema)),
  leftOut: z.optional(z.array(ruleSchema)),
  flapping: z.optional(z.boolean()),
  mayBeUnwanted: z.optional(z.boolean()),
  notes: z.optional(z.array(z.string())),
  operator: z.optional(operatorSchema),
  /** How many entries its lists have lost, to leave room for the other groups. */
  omitted: z.optional(z.number()),
});
export type GroupSummary = z.infer<typeof groupSummarySchema>;

const stepSchema = z.object({
  text: z.string(),
  /** Shell lines. They hold checked ids, and no text of a user's. */
  commands: z.array(z.string()),
});
export type Step = z.infer<typeof stepSchema>;

export const alertSchema = z.object({
  version: z.literal(1),
  /** The same in every alert about one incident, and in a repeat of an alert. */
  incidentId: z.string(),
  outcome: z.enum(OUTCOMES),
  /** Every `open` is followed by a `closed` with the same `incidentId`. What needs no answer is `closed` from the start. */
  state: z.enum(STATES),
  /** In a `resolved`: how the incident ended. */
  ending: z.optional(z.enum(ENDINGS)),
  severity: z.enum(SEVERITIES),
  time: z.string(),
  account: z.string(),
  region: z.string(),
  /** Null in a digest and in a message about the guardrail as a whole. */
  groupId: z.nullable(z.string()),
  groupName: z.optional(z.string()),
  vpcId: z.optional(z.string()),
  groupTags: z.optional(tagsSchema),
  findings: z.array(findingSchema),
  holds: holdsSchema,
  /** Who made the latest call behind the findings. Null when no event says. */
  caller: z.nullable(callerSchema),
  /** Everyone behind them, when that is more than one. */
  otherCallers: z.optional(z.array(callerSchema)),
  /** The group before the guardrail changed it. When it changed nothing: the known good. */
  snapshotBefore: z.nullable(z.string()),
  /** The group as the guardrail left it. */
  snapshotAfter: z.nullable(z.string()),
  /** The known good when the incident began, which a restore by hand goes back to. */
  snapshotKnownGood: z.optional(z.string()),
  /** What the guardrail did to the group, and what it could not or would not. */
  changes: z.optional(changesSchema),
  /** Rules that the findings concern and that the group still lacks. In a `resolved`: those whose traffic is still blocked. */
  missing: z.optional(z.array(ruleSchema)),
  /** New rules that the findings name and that are still in the group, with their ids. */
  extra: z.optional(z.array(ruleSchema)),
  /** Rules that the failed deploy revoked and did not ask for again, and that were left out for that reason. */
  leftOut: z.optional(z.array(ruleSchema)),
  /** Which holds keep which of the missing rules out. */
  keptOut: z.optional(z.array(z.object({ holds: holdsSchema, rules: z.array(ruleSchema) }))),
  /** The missing and left-out rules that a restore of this incident skips unless it is given `force`. */
  needsForce: z.optional(z.array(skippedSchema)),
  /** Under the hold `alert-mode`: how much of it `mode: restore` would have put right. */
  wouldRestore: z.optional(z.enum(['all', 'some', 'none'])),
  /** It has come for the third time within an hour. It stays open until an hour has been quiet, and its returns are not told. */
  flapping: z.optional(z.boolean()),
  /** A later call or a late event shows that the restore of this incident may have been unwanted. */
  mayBeUnwanted: z.optional(z.boolean()),
  /** A deploy tool revoked the rules, so its state does not know them once they are restored. */
  revokedByDeployTool: z.optional(z.boolean()),
  /** An e-mail address that was confirmed, and to which SNS no longer delivers. */
  suspendedEmail: z.optional(z.string()),
  /** No trail is logging, so the guardrail hears of no call. */
  noTrail: z.optional(z.boolean()),
  /** An organization's hub sent it. It is about a member if it has a `controlFunction`, and otherwise about the hub or several. */
  viaHub: z.optional(z.boolean()),
  /** The hub hears no heartbeat of this install, has never heard one, has been sent its alarm, or has missed its alert. */
  trouble: z.optional(z.enum(['silent', 'missing', 'alarm', 'unheard'])),
  /** It comes from `test-alert`, and nothing is wrong. */
  test: z.optional(z.boolean()),
  /** Further facts, each a sentence. In a message without findings, the first says what happened. */
  notes: z.array(z.string()),
  /** What was asked of the control function. `reason` is a user's text. */
  operator: z.optional(operatorSchema),
  digest: z.optional(
    z.object({
      kind: z.enum(['sweep', 'breaker', 'storm']),
      /** How many groups the sweep read, or else how many the digest names. */
      total: z.number(),
      /** The groups that have findings, or one entry for each alert that was folded in, oldest first. */
      groups: z.array(groupSummarySchema),
    }),
  ),
  /** The function that the `aws lambda invoke` lines call: its name, or from a hub its ARN. Added when the alert is published. */
  controlFunction: z.optional(z.string()),
  /** What to do next. Added when the alert is published, and worked out before anything is cut. */
  nextSteps: z.optional(z.array(stepSchema)),
  /** Only in an alert that was too large for SNS. */
  cut: z.optional(
    z.object({
      /** How many entries each list lost (`changes.added`), and how many `description`s, `tags` and long `text`s. */
      omitted: z.record(z.string(), z.number()),
      /** How to get the rest. */
      rest: stepSchema,
    }),
  ),
});

/** What happened, as data. `alerts/` turns it into an outline for people, and into JSON for programs. */
export type Alert = z.infer<typeof alertSchema>;
export type Operator = z.infer<typeof operatorSchema>;
/** What a request says of itself. */
export type Stated = Pick<Operator, 'by' | 'reason'>;

/** What the text of an alert needs to know about the install. */
export interface Install {
  account: string;
  region: string;
  partition: string;
  /** A hub has none. */
  controlFunctionName?: string;
}
