import type { Alert } from '../../core/alerts/alert.js';
import type { Direction, RuleSpec, StoredRule } from '../../sandbox/ec2/rule.js';
import type { Act, Family, GroupPlan } from './history.js';

// What really happened in a history, and what of it had reached the guardrail when. The properties read only this.

export const NEVER = Number.POSITIVE_INFINITY;

/** A rule as the guardrail's alerts and snapshots spell it. */
export type ToldRule = NonNullable<Alert['missing']>[number];

/** What an actor means by touching a rule. `unclear`: someone who meant the opposite would make the same calls. */
export type Intent = 'wanted' | 'closed' | 'unclear';

export type State = 'open' | 'closed';

export interface Caller {
  /** Who it is. A deploy tool has one name under any role. */
  name: string;
  role: string;
  session?: string;
  kind: 'tool' | 'human' | 'guard' | 'control';
  trusted: boolean;
}

export interface Invocation {
  who: 'guard' | 'sweep' | 'control';
  startedAt: number;
  /** When it ended without a failure. */
  succeededAt: number;
  /** The calls whose events are in its batch. */
  batch: Call[];
  request?: Request;
}

/** One write to EC2, by anyone. */
export interface Call {
  at: number;
  by: Caller;
  kind: 'authorize' | 'revoke' | 'modify' | 'redescribe' | 'create' | 'delete';
  direction?: Direction;
  asked: string[];
  /** The act that it is part of, and what its actor declares for each rule. The guardrail's own calls have neither. */
  act?: Act['act'];
  intents: Record<string, Intent>;
  error?: string;
  /** EC2 looked at the rules and said no: the call was neither throttled nor denied. */
  rejected: boolean;
  added: StoredRule[];
  removed: StoredRule[];
  after: readonly StoredRule[];
  /** Part of a deploy that ends with every rule that it began with. */
  healthy: boolean;
  /** When EC2's reads show it. */
  visibleAt: number;
  /** When its event was first handed to the guard, which from then on may know of it. */
  handedAt: number;
  /** When the guard first reported its event as handled, and from then on must know of it. */
  knownAt: number;
  /** Set on the guardrail's own writes. */
  invocation?: Invocation;
}

export interface Snapshot {
  at: number;
  invocation: Invocation;
  cause: string;
  rules: ToldRule[];
  storedAt: number;
  /** The decision that took it was stored too, and did not lose to another writer of the record. */
  isRecorded: boolean;
}

export interface Request {
  action: 'pause' | 'resume' | 'accept' | 'restore';
  groupId?: string;
  minutes?: number;
  keepExtra?: boolean;
  at: number;
  answeredAt: number;
}

export interface Group {
  id: string;
  name: string;
  kind: GroupPlan['kind'];
  initial: readonly StoredRule[];
  calls: Call[];
  snapshots: Snapshot[];
  /** No network interface has had it since then. */
  unusedFrom: number;
  /** Times at which nothing was under way, and an event or a sweep had shown the guardrail every change. */
  calmAt: number[];
}

export interface Published {
  at: number;
  invocation: Invocation;
  alert: Alert;
}

/** What the `status` action answered. */
export interface StatusSeen {
  at: number;
  openGroupIds: string[];
}

export interface Truth {
  family: Family;
  asInstalled: boolean;
  settings: {
    incidentDays?: number;
    mode: string;
    settleSeconds: number;
    deploySettleSeconds: number;
    probationSeconds: number;
    maxRestoresPerHour: number;
    restoreAfterDeploys: boolean;
    checks: Record<string, { action: string }>;
  };
  groups: Group[];
  requests: Request[];
  alerts: Published[];
  statuses: StatusSeen[];
  /** When the first sweep was over, and the first step could begin. */
  installedAt: number;
  /** The faults that met a call. */
  faults: { invocation: Invocation; fault: string }[];
  /** Errors that no fault explains, and messages that ended as dead letters. */
  crashes: string[];
  drained: boolean;
  /** When the guardrail's own events were all delivered once more, after the last step. */
  echo: { from: number; to: number } | undefined;
  /** By when every incident that is fixed, and every other one, has had time to end. NEVER if time did not run on. */
  fixesSeenAt: number;
  expiredAt: number;
}

export function keyOf(rule: (RuleSpec & { direction: Direction }) | ToldRule): string {
  const { direction, protocol, fromPort, toPort, peer } = rule;
  const named = typeof peer === 'string' ? peer : 'cidr' in peer ? peer.cidr : peer.id;
  return `${direction} ${protocol}/${fromPort}${toPort === fromPort ? '' : `-${toPort}`} ${named}`;
}

export function has(rules: readonly (StoredRule | ToldRule)[] | undefined, key: string): boolean {
  return rules?.some((rule) => keyOf(rule) === key) ?? false;
}

export function rulesAt({ calls, initial }: Group, at: number): readonly StoredRule[] {
  return calls.findLast((call) => call.at <= at)?.after ?? initial;
}

export function isOwn({ by }: Call): boolean {
  return by.kind === 'guard' || by.kind === 'control';
}

/** Whether an invocation had no way not to know of a call. */
export function knows(invocation: Invocation, call: Call): boolean {
  return call.knownAt <= invocation.startedAt || invocation.batch.includes(call);
}

export function isOpenToWorld({ direction, peer, protocol, fromPort, toPort }: StoredRule): boolean {
  const isSensitive = protocol === '-1' || [22, 5432].some((port) => fromPort <= port && port <= toPort);
  return direction === 'ingress' && peer === '0.0.0.0/0' && isSensitive;
}

export function isSingleAddress({ peer }: RuleSpec): boolean {
  return peer.endsWith('/32');
}

export function isSameSession(one: Caller, other: Caller): boolean {
  return one.role === other.role && one.session === other.session;
}

/** The latest call by anyone but the guardrail that added the rule. There is none for a rule from before the install. */
export function lastAddition(calls: readonly Call[], key: string): Call | undefined {
  return calls.findLast((call) => !isOwn(call) && has(call.added, key));
}

export function lastRemoval(calls: readonly Call[], key: string): Call | undefined {
  return calls.findLast((call) => has(call.removed, key));
}

/** The settings tell the guardrail to take this caller's wipe for an accident. */
export function undoesWipesBy({ settings, asInstalled }: Pick<Truth, 'settings' | 'asInstalled'>, by: Caller): boolean {
  const mayBeAccident = by.kind === 'tool' ? settings.restoreAfterDeploys : !asInstalled && !by.trusted;
  return mayBeAccident && settings.checks['empty-group']?.action === 'restore';
}

export function incidentDays({ incidentDays = 7 }: Truth['settings']): number {
  return incidentDays;
}

/** A restore without a group is for every group that has an open incident. */
export function isAbout(request: Request | undefined, { id }: Group): boolean {
  return request?.groupId === id || (request?.action === 'restore' && request.groupId === undefined);
}
