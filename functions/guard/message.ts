import * as z from 'zod/mini';
import { GROUP_ID } from '../../core/rules/group.js';
import type { TrailEvent } from '../../core/trail/call.js';
import { MalformedEvent, parseTrailEvent } from '../../core/trail/parse.js';
import type { Reminder } from '../ports.js';

const reminderSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('look'), groupId: z.string().check(z.regex(GROUP_ID)), dueAt: z.optional(z.number()) }),
  z.object({ type: z.literal('breaker-digest') }),
  z.object({ type: z.literal('alert'), incidentId: z.string(), file: z.string() }),
]);

export type Content = TrailEvent | { kind: 'reminder'; reminder: Reminder } | { kind: 'malformed'; why: string };

/** The queue holds CloudTrail's events and our own reminders. */
export function readMessage(body: string): Content {
  try {
    const value = JSON.parse(body);
    if (value?.type === undefined) return parseTrailEvent(value);
    const reminder = reminderSchema.safeParse(value);
    if (reminder.success) return { kind: 'reminder', reminder: reminder.data };
    return { kind: 'malformed', why: `The reminder's ${reminder.error.issues[0]?.path.join('.')} is not valid.` };
  } catch (error) {
    if (error instanceof SyntaxError) return { kind: 'malformed', why: 'The message is not JSON.' };
    if (error instanceof MalformedEvent) return { kind: 'malformed', why: error.message };
    throw error;
  }
}
