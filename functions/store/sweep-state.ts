import * as z from 'zod/mini';
import type { Slot } from './objects.js';

const schema = z.object({
  firstStartedAt: z.optional(z.number()),
  /** When a sweep last got through every group. Until one has, a group without a record is taken as it is. */
  finishedAt: z.optional(z.number()),
  /** When a sweep last compared the rules' ids and tags too. */
  thoroughAt: z.optional(z.number()),
  /** The open incident about there being no trail. */
  noTrail: z.optional(z.object({ incidentId: z.string(), alertedAt: z.number() })),
  lease: z.optional(z.object({ holder: z.string(), until: z.number() })),
});
export type SweepState = z.infer<typeof schema>;

export const SWEEP_STATE: Slot<SweepState> = { key: 'state/sweep.json', schema, initial: {} };
