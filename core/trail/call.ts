import * as z from 'zod/mini';
import type { GroupInfo } from '../rules/group.js';
import type { Direction } from '../rules/rule.js';
import { DIRECTIONS, ruleSchema } from '../rules/rule.js';

const DEPLOY_TOOLS = ['terraform', 'opentofu', 'pulumi', 'cloudformation', 'crossplane', 'ansible', 'ack'] as const;
export type DeployTool = (typeof DEPLOY_TOOLS)[number];

export const callerSchema = z.object({
  /** The IAM user or role. For an assumed role this is the role's ARN, not the session's. */
  arn: z.string(),
  /** The role session's ARN, when there is one. */
  session: z.optional(z.string()),
  /** Told by the user agent, which a client can set to anything. */
  tool: z.optional(z.enum(DEPLOY_TOOLS)),
  userAgent: z.optional(z.string()),
  sourceIp: z.optional(z.string()),
  sourceIdentity: z.optional(z.string()),
  console: z.optional(z.boolean()),
});
export type Caller = z.infer<typeof callerSchema>;

export const portsSchema = z.object({ fromPort: z.number(), toPort: z.number() });

export const callSchema = z.object({
  /** CloudTrail's `eventID`. */
  id: z.string(),
  at: z.number(),
  kind: z.enum(['authorize', 'revoke', 'modify', 'redescribe', 'create', 'delete']),
  caller: callerSchema,
  /** `rejected` is EC2's verdict on the request itself. `throttled` also covers EC2's own errors: neither is one. */
  result: z.enum(['ok', 'rejected', 'throttled', 'denied', 'dry-run']),
  /** Without CloudTrail's `Client.` or `Server.` prefix. */
  errorCode: z.optional(z.string()),
  /** Rejected because a rule exists already, or is in the request twice. */
  duplicate: z.optional(z.boolean()),
  /**
   * For a successful Authorize or Revoke, the rules that it changed, with their ids where the response gives them.
   * For a failed one, the rules that it asked for, repeats included. For a Modify, each rule as it should become, with
   * its id; the request has no direction, so these say `ingress` until the id is looked up.
   */
  rules: z.array(ruleSchema),
  /** Of a failed Authorize, none of whose rules could be read. */
  direction: z.optional(z.enum(DIRECTIONS)),
  /** Rules that the call named by id alone, and that are not in `rules`. */
  ruleIds: z.optional(z.array(z.string())),
  /** No event says so yet: `sg-guardrail run` has reported this call, of a deploy that began at this time. */
  reportedSince: z.optional(z.number()),
  /** This event has come after such a report of it, and has taken its place. */
  wasReported: z.optional(z.boolean()),
  /** Entries of `rules`, by position, whose protocol has no ports, with the real ports that the request gave them. */
  droppedPorts: z.optional(z.array(z.extend(portsSchema, { index: z.number() }))),
});

/** One call to EC2 about one group, as CloudTrail reported it. */
export type Call = z.infer<typeof callSchema>;

/** A call in the default VPC may name its group and give no id. */
export type GroupReference = { id: string } | { name: string };

/** What a Create asked for. */
export type NewGroup = Pick<GroupInfo, 'name' | 'vpcId' | 'tags'>;

/** One of the calls that are watched, whatever became of it. */
export interface WatchedCall {
  account?: string;
  region?: string;
  /** `unknown` says why there is none: a Create failed, or the request was too large for CloudTrail. */
  group: GroupReference | { unknown: string };
  newGroup?: NewGroup;
  call: Call;
}

/** Well formed, but of no use, like another service's event. */
export interface Ignored {
  kind: 'ignored';
  why: string;
}

export type TrailEvent =
  { kind: 'call'; account?: string; region?: string; group: GroupReference; call: Call } | Ignored;

/** One role session or IAM user, working with one tool or with none. */
export function sessionOf({ caller: { arn, session = arn, tool } }: Pick<Call, 'caller'>): string {
  return `${session} ${tool ?? ''}`;
}

/** The direction of an Authorize, or of a Revoke that spells its rules out. */
export function directionOf({ rules, direction }: Call): Direction | undefined {
  return rules[0]?.direction ?? direction;
}
