import type { Inbox, Message } from '../aws/queue.js';
import type { Log } from '../ports.js';
import { Unsent } from './unsent.js';

// What a function does with the messages whose work has failed.

interface Receiving {
  log: Log;
  inbox: Inbox;
}

/** A restore or an alert must not wait out the queue's time-out. If even this call fails, it does. */
export async function retrySoon(
  { log, inbox }: Receiving,
  error: unknown,
  messages: readonly Message[],
  longestSeconds: number,
): Promise<void> {
  log.error('Will try again', { error, messageIds: messages.map(({ id }) => id) });
  await Promise.allSettled(
    messages.map(({ receiptHandle, receives }) =>
      inbox.retryAfter(receiptHandle, Math.min(2 ** (receives - 1), longestSeconds)),
    ),
  );
}

/**
 * If the messages came again too, each retry would breed more of them for as long as SNS is down. A copy in the dead
 * letters raises the alarm.
 */
export async function leaveToReminder(
  { log, inbox }: Receiving,
  error: unknown,
  [message]: readonly Message[],
): Promise<void> {
  if (!(error instanceof Unsent)) throw error;
  log.error('Will send it later', { error });
  if (error.raisesAlarm && message) await inbox.setAside(message.body, error.message);
}
