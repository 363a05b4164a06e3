import * as z from 'zod/mini';
import { alertSchema } from '../alerts/alert.js';
import type { Slot } from './objects.js';

const schema = z.object({
  /** Those that ended stay for a day: what was revoked during a pause is not restored after it. */
  pauses: z.array(
    z.object({ groupId: z.nullable(z.string()), from: z.number(), until: z.number(), reason: z.optional(z.string()) }),
  ),
  /** Announcements that have not been sent yet. */
  outbox: z.array(alertSchema),
});
export type PauseList = z.infer<typeof schema>;

export const PAUSES: Slot<PauseList> = { key: 'state/pauses.json', schema, initial: { pauses: [], outbox: [] } };

export function pausesOf({ pauses }: PauseList, groupId: string): PauseList['pauses'] {
  return pauses.filter((pause) => pause.groupId === null || pause.groupId === groupId);
}
