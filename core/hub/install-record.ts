import * as z from 'zod/mini';
import { alertSchema, STATES } from '../alerts/alert.js';
import { sweepStateSchema } from '../model/sweep-state.js';
import { conditionSchema, openIncidentSchema } from './messages.js';

// What the hub stores.

const troubleSchema = z.object({ kind: z.enum(['silent', 'missing']), incidentId: z.string() });
export type Trouble = z.infer<typeof troubleSchema>;

const toldSchema = z.extend(openIncidentSchema, { at: z.number(), state: z.enum(STATES) });
export type Told = z.infer<typeof toldSchema>;

export const installRecordSchema = z.object({
  account: z.string(),
  region: z.string(),
  /** When the hub first expected it, or heard from it. */
  since: z.number(),
  /** The latest. */
  heartbeat: z.optional(z.object({ time: z.string(), version: z.string() })),
  /** From the latest heartbeat that had one. */
  condition: z.optional(z.extend(conditionSchema, { time: z.string() })),
  /** The last alert of each of its latest incidents. */
  told: z.array(toldSchema),
  /** Since when its heartbeats have shown a state of which no alert has told. */
  doubts: z.array(z.object({ incidentId: z.string(), state: z.enum(STATES), since: z.number() })),
  /** The hub's open incident about this install. */
  trouble: z.optional(troubleSchema),
  /** It is silent, and no longer meant to exist. The record is deleted once its outbox is empty. */
  isRemoved: z.optional(z.boolean()),
  /** The hub's alerts about it that have not been sent yet. */
  outbox: z.array(alertSchema),
});
export type InstallRecord = z.infer<typeof installRecordSchema>;

export const watchStateSchema = z.object({
  /** When the hub last began to look over its installs, and since when it has done so without a gap. */
  startedAt: z.optional(z.number()),
  hearingSince: z.optional(z.number()),
  /** When it last got through all of them, with the organization's list of accounts. */
  finishedAt: z.optional(z.number()),
  /** Why it could not list the accounts the last time. */
  listingError: z.optional(z.string()),
  emails: sweepStateSchema.shape.emails,
});
export type WatchState = z.infer<typeof watchStateSchema>;

/** The member that first used an incident's id. */
export const ownerSchema = z.object({ account: z.string(), region: z.string() });
