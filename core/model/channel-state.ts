import * as z from 'zod/mini';
import { STATES } from '../alerts/alert.js';
import { SEVERITIES } from '../policy/severity.js';

/** What a destination has heard of one incident or alarm. Only the latest times count, so the order of hearing does not. */
const heardSchema = z.object({
  /** The incident's id, or a name for the alarm. */
  key: z.string(),
  /** The times of the first and the latest `open` that were for this destination, and the latest one's severity. */
  opened: z.optional(z.object({ first: z.number(), at: z.number(), severity: z.enum(SEVERITIES) })),
  closedAt: z.optional(z.number()),
  /** The `closed` was not for this destination. If its `open` comes late, it is sent after that. */
  unsentEnd: z.optional(z.object({ messageId: z.string(), entry: z.optional(z.number()) })),
});
export type Heard = z.infer<typeof heardSchema>;

const stormSchema = z.object({
  /** The id of its first digest, which is the key of its page. */
  key: z.string(),
  /** Of its latest digest. */
  time: z.number(),
  /** Its critical incidents that are still open, each with the time of its entry and the id of that entry's digest. */
  open: z.array(z.object({ key: z.string(), time: z.number(), digestId: z.string() })),
});
export type Storm = z.infer<typeof stormSchema>;

const deliverySchema = z.object({
  /** The message is stored once, under this id. */
  messageId: z.string(),
  /** The incident, alarm or storm that it opens or closes. A message about none has its own id here, and no state. */
  key: z.string(),
  state: z.optional(z.enum(STATES)),
  time: z.number(),
  /** Of a digest: the positions of the entries that are for this destination. */
  share: z.optional(z.array(z.number())),
  /** Of a digest: the position of the one entry that stands for its incident's own alert. */
  entry: z.optional(z.number()),
  /** When it began to wait. */
  since: z.number(),
  /** The channel found fault with this message, so it lets the others pass. */
  rejected: z.optional(z.boolean()),
  /** A copy is in the dead letters. */
  setAside: z.optional(z.boolean()),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const channelStateSchema = z.object({
  /** The ids of the latest messages, by which a repeat is known. */
  seen: z.array(z.string()),
  /** The least recent first. */
  heard: z.array(heardSchema),
  storms: z.array(stormSchema),
  /** In the order of their `time`. */
  waiting: z.array(deliverySchema),
  /** The invocation that is sending. */
  holder: z.optional(z.string()),
  /** Until then nobody else sends: an invocation is at work, or the channel has asked for a pause. */
  blockedUntil: z.optional(z.number()),
  /** When what waits is tried again. */
  dueAt: z.optional(z.number()),
  failing: z.optional(z.object({ since: z.number(), why: z.string() })),
});
/** All that is kept for one destination. No two share anything, so none waits for another. */
export type ChannelState = z.infer<typeof channelStateSchema>;

export const NOTHING_HEARD: ChannelState = { seen: [], heard: [], storms: [], waiting: [] };

/** A message of the topic, in SNS's own words. */
export const notificationSchema = z.object({
  MessageId: z.string(),
  TopicArn: z.string(),
  Timestamp: z.string(),
  Subject: z.nullish(z.string()),
  Message: z.string(),
});
export type Notification = z.infer<typeof notificationSchema>;
