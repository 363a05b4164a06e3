import * as z from 'zod/mini';
import { ENDINGS, groupSummarySchema, STATES } from '../alerts/alert.js';
import { SEVERITIES } from '../policy/severity.js';

/** How a waiting alert goes out, in the order of sending: in one of the digests, or by itself after them. */
export const LANES = ['breaker', 'sweep', 'storm', 'alone'] as const;
export type Lane = (typeof LANES)[number];

const waitingSchema = z.object({
  lane: z.enum(LANES),
  since: z.number(),
  /** Only in a hub, where `groupId` is empty for an alert about a whole install. */
  member: z.optional(z.object({ account: z.string(), region: z.string() })),
  groupId: z.string(),
  incidentId: z.string(),
  state: z.enum(STATES),
  severity: z.enum(SEVERITIES),
  ending: z.optional(z.enum(ENDINGS)),
  /** The alert's file among its incident's. Every alert of a storm rewrites this object, so it holds no rules. */
  file: z.optional(z.string()),
  /** Instead of a file, for a group that was held in format 1. */
  summary: z.optional(groupSummarySchema),
});
export type Waiting = z.infer<typeof waitingSchema>;

const openDigestSchema = z.object({
  incidentId: z.string(),
  /** When it was sent, or one of its incidents last had news. */
  since: z.number(),
  /** Its incidents that are still open. */
  open: z.array(z.string()),
  /** `fixed`, until one of its incidents ends in another way. */
  ending: z.enum(ENDINGS),
});
export type OpenDigest = z.infer<typeof openDigestSchema>;

export const heldSchema = z.object({
  /** The latest alerts of the last minute, as many as `maxAlertsPerMinute`. */
  recent: z.array(z.object({ file: z.string(), at: z.number(), waited: z.boolean() })),
  /** Oldest first. */
  waiting: z.array(waitingSchema),
  /** Until `until`, alerts are taken for the findings of a sweep of `total` groups, the first since `lastSweepAt`. */
  catchUp: z.optional(z.object({ lastSweepAt: z.number(), total: z.number(), until: z.number() })),
  /** The first `count` waiting alerts are being sent. Every attempt has the same `incidentId` and `since`. */
  sending: z.optional(
    z.object({ incidentId: z.string(), since: z.number(), count: z.number(), holder: z.string(), until: z.number() }),
  ),
  /** The files of the latest alerts that have waited and gone out. Their records may not know that yet. */
  sent: z.optional(z.array(z.string())),
  digests: z.array(openDigestSchema),
});
/** The alerts that wait for a digest, and the digests that wait for their end. */
export type Held = z.infer<typeof heldSchema>;
export type Sending = NonNullable<Held['sending']>;
