import * as z from 'zod/mini';

const indexEntrySchema = z.object({
  /** Of the record that this entry sums up. */
  etag: z.string(),
  /** Fingerprints of the rules last seen. Absent until the group has a known good. */
  outline: z.optional(z.string()),
  detail: z.optional(z.string()),
  /** The group's `listing` when a sweep last found it to match the record. */
  listing: z.optional(z.string()),
  open: z.optional(z.boolean()),
  quarantined: z.optional(z.boolean()),
  /** The earliest time from which one of its open incidents expires. */
  openSince: z.optional(z.number()),
  flappingUntil: z.optional(z.number()),
  dueAt: z.optional(z.number()),
  goneAt: z.optional(z.number()),
  lastEventAt: z.optional(z.number()),
});
export type IndexEntry = z.infer<typeof indexEntrySchema>;

export const indexSchema = z.object({ groups: z.record(z.string(), indexEntrySchema) });
export type Index = z.infer<typeof indexSchema>;
