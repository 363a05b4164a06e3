import type { ChannelResult, ChannelTest } from '../core/channels/channel-test.js';
import type { Context } from '../core/decide/context.js';
import type { Settings } from '../core/policy/settings.js';
import type { Bucket, Clock, Ec2, Forwarding, LedgerNews, Log, Queue, Subscriptions, Topic, Trails } from './ports.js';

/** What a handler is given. Only the entry files make these. */
export interface Services {
  settings: Settings;
  account: string;
  region: string;
  /** The roles of the guard and control functions, whose calls are our own. */
  ownRoles: { guard: string; control: string };
  ec2: Ec2;
  bucket: Bucket;
  queue: Queue;
  ledger: Queue<LedgerNews>;
  topic: Topic;
  clock: Clock;
  log: Log;
  /** Set in the reader function, whose role can store and send nothing. */
  isReadOnly?: boolean;
}

/** What it takes to send alerts. A hub has neither EC2 nor a ledger. */
export type Publishing = Omit<Services, 'ec2' | 'ledger'> & Partial<Services>;

/** The guard's bundle does without these. */
export interface SweepServices extends Services {
  /** The release that is deployed. */
  version: string;
  trails: Trails;
  subscriptions: Subscriptions;
  /** Set in a member's control and reader functions. */
  forwarding?: Forwarding;
}

export interface ControlServices extends SweepServices {
  testChannels(test: ChannelTest): Promise<ChannelResult[]>;
}

export function contextOf({ settings, account, region, ownRoles, clock }: Publishing): Context {
  return { settings, account, region, ownRoles, now: clock.now() };
}
