import type { Notification } from '../../core/model/channel-state.js';
import type { ChannelId, Destination } from '../../core/policy/routes.js';
import type { Queue } from '../ports.js';
import type { Services } from '../services.js';
import type { Storage } from '../store/objects.js';
import type { Channel } from './channel.js';

/** A message of the function's own queue: one destination is to be tried again. */
export interface Job {
  destinationId: string;
  /** A reminder. It is void if the destination's state has another time by now. */
  dueAt?: number;
  /** A message that could not be added to the destination's state. */
  notification?: Notification;
  /** It has been sent without that state. */
  sentBlind?: boolean;
}

/** What the channels function is given for one invocation. */
export interface ChannelServices extends Storage, Pick<Services, 'account' | 'region' | 'log'> {
  stackName: string;
  destinations: Destination[];
  channels: Record<ChannelId, Channel>;
  secret(name: string): Promise<string>;
  queue: Queue<Job>;
  /** Copies a message to the channel's dead letters, which raises its alarm. */
  setAside(channel: ChannelId, body: string, why: string): Promise<void>;
  /** When Lambda stops the invocation. */
  deadline: number;
  /** How long a channel has for its answer. */
  patience: number;
}

export function hereOf({ account, region, clock }: ChannelServices): { account: string; region: string; now: number } {
  return { account, region, now: clock.now() };
}
