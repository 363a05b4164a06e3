import * as z from 'zod/mini';
import { GROUP_ID } from '../../core/rules/group.js';
import type { Ignored, WatchedCall } from '../../core/trail/call.js';
import { MalformedEvent, parseWatchedCall } from '../../core/trail/parse.js';
import type { LedgerNews } from '../ports.js';

const name = z.string().check(z.regex(/^[\w-]+$/));
const newsSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('alert'), incidentId: name, file: name }),
  z.object({ type: z.literal('unexplained'), groupId: z.string().check(z.regex(GROUP_ID)) }),
]);

/** The queue holds CloudTrail's events, and word from the other functions. */
export function readMessage(body: string): WatchedCall | LedgerNews | Ignored {
  try {
    const value = JSON.parse(body);
    const news = newsSchema.safeParse(value);
    return news.success ? news.data : parseWatchedCall(value);
  } catch (error) {
    // The guard gets the same events, and puts such a one in the dead letters.
    if (error instanceof SyntaxError) return { kind: 'ignored', why: 'The message is not JSON.' };
    if (error instanceof MalformedEvent) return { kind: 'ignored', why: error.message };
    throw error;
  }
}
