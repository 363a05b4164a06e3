import type { GroupRecord } from '../../model/record.js';
import type { Call } from '../../trail/call.js';

/** What one batch of messages holds about one group. */
export interface Received {
  calls: Call[];
  /** The times that its reminders were sent for. */
  remindedOf: number[];
  /** The sweep found that the group differs from its record. */
  readNow: boolean;
  /** An earlier attempt may have died before it sent its reminder. */
  redelivered: boolean;
  /** The batch was full, so more messages are probably waiting. */
  inBacklog: boolean;
}

/**
 * Whether an invocation must send the delayed message for the `dueAt` that it leaves. That is the duty of whoever
 * changes the time. `found` is each version of the record that the invocation read before it acted.
 */
export function needsReminder(news: Received, found: readonly GroupRecord[], left: GroupRecord): boolean {
  const { dueAt } = left.watch;
  if (dueAt === undefined) return false;
  // A write that seemed to lose may have been our own, with only its answer lost. If our calls are not there, it was not.
  const ours = new Set(news.calls.map(({ id }) => id));
  const setByOthers = found.findLast(({ calls }, position) => position === 0 || !calls.some(({ id }) => ours.has(id)));
  // A reminder comes before its own time when that is further off than SQS can delay a message.
  const cameEarly = news.remindedOf.includes(dueAt);
  // The lease's holder may be an operator's request that has died, and that never comes back.
  const leftToAnother = left.lease !== undefined && news.calls.length > 0;
  return dueAt !== setByOthers?.watch.dueAt || cameEarly || leftToAnother || news.redelivered;
}
