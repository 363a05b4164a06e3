import * as z from 'zod';
import { INCIDENT_ID } from '../incident-id.js';
import { GROUP_ID } from '../rules/group.js';
import { ruleSchema } from '../rules/rule.js';
import { SNAPSHOT_ID } from '../snapshot-id.js';

export const MAX_GROUPS_PER_RESTORE = 100;
/** EC2 allows a group 1,000 rules at most, for each of two directions and two IP families. */
const MAX_PLANNED_RULES = 4000;

const groupId = z.string().regex(GROUP_ID, 'must be a group id such as sg-0123456789abcdef0');
const snapshotId = z.string().regex(SNAPSHOT_ID, 'must be a snapshot id from the history action');
const incidentId = z.string().regex(INCIDENT_ID, 'must be an incident id from an alert, such as inc-0123456789abcdef');
const nextGroup = groupId.describe('From the previous page.').optional();
const allOpen = z.boolean().describe('Every group that has an open incident.').optional();
const time = z.iso.datetime({ offset: true, error: 'must be a time with its zone, such as 2026-12-25T14:30:00Z' });
const reason = z.string().max(500).describe('Goes into the announcement.').optional();
const operator = z
  .string()
  .min(1)
  .max(1000)
  .describe('Who is asking. The announcement and the ledger give it as stated.')
  .optional();
const state = z.union([z.enum(['known-good', 'live']), snapshotId, time], {
  error: 'must be known-good, live, a snapshot id, or a time such as 2026-12-25T14:30:00Z',
});

const restore = z
  .strictObject({
    action: z.literal('restore'),
    groupId: groupId.optional(),
    groupIds: z.array(groupId).min(1).max(MAX_GROUPS_PER_RESTORE).optional(),
    allOpen,
    incidentId: incidentId
      .describe("Undo exactly this incident. A digest's id means allOpen on its groups.")
      .optional(),
    undo: z.boolean().describe("Reverse what the guardrail's restore of the incident changed.").optional(),
    force: z.boolean().describe('Also add the rules that may have been closed on purpose.').optional(),
    nextToken: nextGroup,
    snapshot: snapshotId.describe('Go back to this snapshot instead of the known good.').optional(),
    at: time.describe('Go back to the latest snapshot at or before this time.').optional(),
    dryRun: z.boolean().describe('Answer with the plan and change nothing.').optional(),
    keepExtra: z.boolean().describe('Only add: leave every rule that the group has as it is.').optional(),
    reason,
    operator,
  })
  .check(({ value, issues }) => {
    const problem = (field: string, message: string): number =>
      issues.push({ code: 'custom', path: [field], message, input: value });
    if ([value.groupId, value.groupIds, value.allOpen, value.incidentId].filter(Boolean).length !== 1) {
      problem('groupId', 'give exactly one of groupId, groupIds, allOpen and incidentId');
    }
    if (value.undo && !value.incidentId) problem('undo', 'belongs to one incident, so it needs incidentId');
    if (value.at && value.incidentId) problem('at', 'give incidentId or at, not both');
    if (value.snapshot && value.at) problem('at', 'give snapshot or at, not both');
    if (value.snapshot && !value.groupId) problem('snapshot', 'belongs to one group, so it needs groupId');
  });

const accept = z
  .strictObject({
    action: z.literal('accept'),
    groupId: groupId.optional(),
    allOpen,
    incidentId: incidentId
      .describe("Accept only this incident. A digest's id means the incidents that it names.")
      .optional(),
    nextToken: nextGroup,
    reason,
    operator,
  })
  .check(({ value, issues }) => {
    if ([value.groupId, value.allOpen, value.incidentId].filter(Boolean).length === 1) return;
    const message = 'give exactly one of groupId, allOpen and incidentId';
    issues.push({ code: 'custom', path: ['groupId'], message, input: value });
  });

const plannedRules = z.array(ruleSchema).max(MAX_PLANNED_RULES);

const deployFailed = z.strictObject({
  action: z.literal('deploy-failed'),
  groupId,
  revokes: plannedRules.describe('The rules that the plan revokes, and that the group had when the deploy began.'),
  authorizes: plannedRules.describe('The rules that the plan authorizes.'),
  seconds: z.number().int().min(0).max(86_400).describe('How long ago the deploy began.'),
  tool: z.enum(['terraform', 'opentofu', 'pulumi']),
  caller: z
    .string()
    .regex(
      /^arn:[\w-]+:(sts|iam)::\d{12}:[\w+=,.@/-]{1,600}$/,
      'must be the Arn that `aws sts get-caller-identity` gives',
    )
    .describe('Who ran the deploy.'),
});

const period = {
  since: time,
  until: time.describe('Without it, now.').optional(),
  groupId: groupId.describe('Without it, every group.').optional(),
  nextToken: z
    .string()
    .regex(/^\d{1,15}( .+)?$/s, 'must be the nextToken of the previous page')
    .describe('From the previous page.')
    .optional(),
};

const changes = z.strictObject({
  action: z.literal('changes'),
  ...period,
  caller: z
    .string()
    .min(1)
    .max(1000)
    .describe("Part of a caller's ARN, session, source identity or tool. `guardrail` means it and its operators.")
    .optional(),
  openToWorld: z.boolean().describe('Only what opened a sensitive port to the internet, or closed one.').optional(),
  limit: z.number().int().min(1).max(1000).default(100),
});

/** The payload of the control function. */
export const requestSchema = z.discriminatedUnion('action', [
  restore,
  z.strictObject({
    action: z.literal('history'),
    groupId,
    limit: z.number().int().min(1).max(100).default(20),
    nextToken: snapshotId.describe('From the previous page.').optional(),
  }),
  z.strictObject({ action: z.literal('diff'), groupId, from: state.default('known-good'), to: state.default('live') }),
  changes,
  z.strictObject({ action: z.literal('show'), groupId, at: time.describe('Without it, now.').optional() }),
  z.strictObject({ action: z.literal('ledger'), ...period }),
  accept,
  deployFailed,
  z.strictObject({
    action: z.literal('quarantine'),
    groupId,
    reason: z.string().min(1).max(500).describe('Goes into the announcement, and is shown by status.'),
    keepRules: z.boolean().describe('Revoke nothing.').optional(),
    operator,
  }),
  z.strictObject({ action: z.literal('release'), groupId, reason, operator }),
  z.strictObject({ action: z.literal('explain'), groupId }),
  z.strictObject({
    action: z.literal('pause'),
    groupId: groupId.describe('Without it, every group.').optional(),
    minutes: z.number().int().min(1).max(1440).default(60),
    reason,
    operator,
  }),
  z.strictObject({
    action: z.literal('resume'),
    groupId: groupId.describe('Without it, every pause.').optional(),
    reason,
    operator,
  }),
  z.strictObject({ action: z.literal('status'), groupId: groupId.optional(), nextToken: nextGroup }),
  z.strictObject({ action: z.literal('sweep'), digest: z.boolean().describe('Send the digest again.').optional() }),
  z.strictObject({
    action: z.literal('test-alert'),
    groupId: groupId.describe("Test only the channels that get this group's alerts.").optional(),
  }),
]);

export type Payload = z.input<typeof requestSchema>;
export type Request = z.output<typeof requestSchema>;
export type RequestFor<Action extends Request['action']> = Extract<Request, { action: Action }>;

/** The request is wrong, and nothing was changed. The message names the field. */
export class BadRequest extends Error {
  override name = 'BadRequest';
}
