import {
  type ChannelState,
  channelStateSchema,
  NOTHING_HEARD,
  type Notification,
  notificationSchema,
} from '../../core/model/channel-state.js';
import type { Destination } from '../../core/policy/routes.js';
import type { Kind } from './format.js';
import type { Address, Slot } from './objects.js';

// Apart from `KINDS`, so that the guard's bundle does without their schemas.
export const CHANNEL_KINDS = {
  channel: { schema: channelStateSchema, migrations: [] },
  message: { schema: notificationSchema, migrations: [] },
} satisfies Record<string, Kind<unknown>>;

export function stateOf({ id }: Destination): Slot<ChannelState> {
  return { key: `channels/state/${id}.json`, kind: CHANNEL_KINDS.channel, initial: NOTHING_HEARD };
}

export function messageAt(messageId: string): Address<Notification> {
  return { key: `channels/messages/${messageId}.json`, kind: CHANNEL_KINDS.message };
}
