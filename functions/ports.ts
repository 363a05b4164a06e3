import type { Alert } from '../core/alerts/alert.js';
import type { Subscription } from '../core/decide/suspended-emails.js';
import type { Group } from '../core/rules/group.js';
import type { Rule } from '../core/rules/rule.js';

// All that the functions ask of AWS. Each method throws when AWS is throttling, failing or out of reach.

/** EC2 has refused a request for good: asking again would get the same answer. */
export class Refused extends Error {
  override name = 'Refused';
  constructor(
    readonly code: string,
    options?: ErrorOptions,
  ) {
    super(`EC2 refused the request: ${code}`, options);
  }
}

export interface ListedGroup extends Group {
  /** A hash of the rules as EC2 spelled them. While it stays the same, so do they. */
  listing?: string;
}

export interface Ec2 {
  /** With the ids and tags of its rules. Undefined when EC2 says that there is no such group. */
  group(groupId: string): Promise<Group | undefined>;
  /** Empty for a group that does not exist. */
  rules(groupId: string): Promise<Rule[]>;
  /** The id of the default VPC's group of that name. */
  groupIdByName(name: string): Promise<string | undefined>;
  /** Every group, a page at a time. The rules have neither ids nor tags. */
  groupPages(): AsyncIterable<ListedGroup[]>;
  /** The same groups, one page at most, with the ids and tags of their rules. */
  withRuleDetails(groups: readonly Group[]): Promise<Group[]>;
  isInUse(groupId: string): Promise<boolean>;
  /** The VPCs that have an IPv6 range. */
  dualStackVpcs(): Promise<Set<string>>;
  /** The VPC's own IPv4 and IPv6 ranges. */
  vpcRanges(vpcId: string): Promise<string[]>;
  /** Throws `Refused` for a list that is gone, or that we may not read. */
  prefixListRanges(id: string): Promise<string[]>;
  /** One call, for rules with the same direction and tags. Throws `Refused`. */
  authorize(groupId: string, rules: readonly Rule[]): Promise<void>;
  /** One call, by rule id, for rules with the same direction. Throws `Refused`. */
  revoke(groupId: string, rules: readonly Rule[]): Promise<void>;
  /** One call, by rule id, for rules with the same direction. Throws `Refused`. */
  redescribe(groupId: string, rules: readonly Rule[]): Promise<void>;
}

export interface Bucket {
  get(key: string): Promise<{ body: string; etag: string } | undefined>;
  /**
   * Replaces the object that has `etag`, or without one creates it. Gives the new ETag, or undefined if another
   * writer got there first.
   */
  put(key: string, body: string, etag?: string): Promise<string | undefined>;
  delete(key: string): Promise<void>;
  /** In key order. */
  list(
    prefix: string,
    page?: { after?: string; limit?: number },
  ): Promise<{ key: string; etag: string; bytes: number }[]>;
}

export type Reminder =
  /** Reconcile a group. Without `dueAt`, read it now, whatever its record says. Queued messages outlive an upgrade, so the type keeps its name. */
  | { type: 'look'; groupId: string; dueAt?: number }
  /** Send the alerts that wait for a digest of any kind. This type keeps its name too. */
  | { type: 'breaker-digest' }
  /** Pass it on to the ledger's queue, which did not take it. */
  | Extract<LedgerNews, { type: 'alert' }>;

/** What the ledger is told besides CloudTrail's events. It reads the rest from the bucket. */
export type LedgerNews =
  | { type: 'alert'; incidentId: string; file: string }
  /** The group's record has a change that no event explains. */
  | { type: 'unexplained'; groupId: string };

/** The most messages that the guard is given at once. */
export const BATCH_SIZE = 10;

export interface Queue<Message = Reminder> {
  /** The delay is at most 900 seconds. */
  send(message: Message, delaySeconds: number): Promise<void>;
}

/** What lies in a queue that should be empty. */
export interface Undelivered {
  queueUrl: string;
  /** Null when SQS would not say. */
  messages: number | null;
}

export interface Topic {
  publish(alert: Alert): Promise<void>;
}

/** Who gets what is published. An e-mail address gets nothing while it is pending. */
export interface SubscriptionCount {
  confirmed: number;
  pending: number;
  /** The channels get only some alerts, so their subscription is not among the `confirmed`. */
  partialChannels?: boolean;
  /** Only in a member. On call listens at its hub, so no subscription but the forward function's is counted. */
  hub?: Forwarding['hub'];
}

export interface ListedSubscription extends Subscription {
  functionArn?: string;
}

export interface Subscriptions {
  topicArn: string;
  list(): Promise<ListedSubscription[]>;
}

/** How a member's alerts get to its hub. */
export interface Forwarding {
  hub: { account: string; region: string };
  functionArn: string;
  /** What the hub has not taken. */
  backlog(): Promise<Undelivered>;
}

export interface TrailStatus {
  /** Whether a trail logs this region's write events. Null when that could not be found out. */
  logging: boolean | null;
  /** Which trail does, or why none counts, as a sentence. */
  detail: string;
}

export interface Trails {
  status(): Promise<TrailStatus>;
}

export interface Clock {
  now(): number;
  /** For pauses of a second or two at most. Anything longer is a delayed message. */
  sleep(milliseconds: number): Promise<void>;
}

type Fields = Record<string, unknown>;

export interface Log {
  info(message: string, fields?: Fields): void;
  warn(message: string, fields?: Fields): void;
  error(message: string, fields?: Fields): void;
  count(metric: 'Restores' | 'Sweeps'): void;
}
