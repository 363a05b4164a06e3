import type { SettingsInput } from '../../core/policy/settings.js';
import type { Direction } from '../../sandbox/ec2/rule.js';

// A history is plain data, so that it can be shrunk and printed.

export type Tool = 'terraform' | 'pulumi' | 'cloudformation';
export type Who = Tool | 'person' | 'responder' | 'contractor';

/** `pick` is a set of bits that chooses among the rules at hand. `gap` is the seconds between an actor's calls. */
export type Act =
  | { act: 'wipe'; by: Who; oneByOne: boolean; byId: boolean; gap: number }
  | {
      act: 'failed-replace';
      by: Who;
      dropsOne: boolean;
      ending: Ending;
      gap: number;
      pick?: number;
      goesOn?: boolean;
      inTwo?: boolean;
    }
  | { act: 'healthy-replace'; by: Tool; addsOne: boolean; gap: number }
  | { act: 'roll-back'; gap: number }
  | { act: 'deploy'; by: Tool; otherRole: boolean; adds: boolean; drops: boolean; replaces: boolean; gap: number }
  | { act: 'corrected-retry'; by: Tool; otherSession: boolean; gap: number }
  | { act: 'stale-pipeline'; by: Tool; otherSession: boolean; gap: number }
  | {
      act: 'failed-swap';
      by: Who;
      pick: number;
      refusal: 'no-such-group' | 'quota' | 'denied';
      tries: number;
      corrects: boolean;
    }
  | { act: 'purge'; by: Tool; gap: number }
  | { act: 'script'; dropsOne: boolean; gap: number }
  | { act: 'edit'; by: Who; what: 'range' | 'port' }
  | { act: 'visit'; ports: number; otherSession: boolean; stay: number }
  | { act: 'own-address'; by: 'person' | 'contractor' | 'job'; revokesFirst: boolean; leaves: boolean; gap: number }
  | { act: 'intrude' }
  | { act: 'remove' | 'add'; by: Who; pick: number }
  | { act: 'fix' | 'close-again' | 'close-too' | 'open-to-world' | 'modify'; by: Who }
  | { act: 'destroy'; by: Who; detaches: boolean; gap: number }
  | { act: 'ci-job'; stay: number }
  | { act: 'pause'; everyGroup: boolean; minutes: number }
  | { act: 'restore'; keepExtra: boolean; of?: 'group' | 'incident' | 'all-open' }
  | { act: 'overlap'; by: Who }
  | { act: 'quota'; rules: number }
  | { act: 'resume' | 'accept' | 'sweep' | 'create' | 'churn' | 'detach' | 'delete-peer' };

export type ActOf<Name extends Act['act']> = Extract<Act, { act: Name }>;

/** How the Authorize of a replace fails. */
export type Ending = 'duplicate' | 'raced' | 'throttled' | 'denied';

export interface Fault {
  fault: (typeof FAULTS)[number];
  /** The start of a port's name, such as `bucket` or `ec2.authorize`. */
  on: string;
  skip: number;
  /** An outage meets every such call for three minutes. */
  times: number | 'outage';
}

export interface Step {
  wait: number;
  group: number | 'all';
  direction: Direction;
  does: Act;
  /** For each call of the step in turn, the seconds after which each copy of its event arrives. */
  events: number[][];
  staleSeconds: number;
  faults: Fault[];
  /** Someone acts on the same group just as the guardrail makes a call, which `stalls` holds up on its way. */
  meanwhile?: { on: string; skip: number; does: Act; stalls: boolean };
}

/** `ingress` and `egress` choose from the catalogue, as `pick` does. With 0 the direction has no rule. */
export interface GroupPlan {
  ingress: number;
  egress: number;
  kind: 'in-use' | 'unused' | 'default' | 'on-trial';
}

/** In `failed-deploys` nothing gives a hold a reason, and in `healthy-work` nothing goes wrong. */
export type Family = 'mixed' | 'failed-deploys' | 'healthy-work';

export interface History {
  /** Without it, `mixed`. */
  family?: Family;
  settings: SettingsInput;
  /** No `trustedCallers`, and no action for `empty-group`. Otherwise the responder is trusted. */
  asInstalled?: boolean;
  groups: GroupPlan[];
  steps: Step[];
  batchSize: number;
  /** Seeds the latency of every call, and with it the order in which concurrent calls land. */
  timing: number;
}

export const FAULTS = [
  'error',
  'kill-before',
  'kill-after',
  'lost-reply',
  'sent-twice',
  'conflict',
  'time-out',
  'slow-request',
  'slow-reply',
] as const;
