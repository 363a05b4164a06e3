import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import { type HubMessage, readHubMessage } from '../../core/hub/envelope.js';
import { SECOND, secondsUntil } from '../../core/time.js';
import { leaveToReminder, retrySoon } from '../act/retries.js';
import { sendHeld } from '../act/send-held.js';
import { reportUnreadable } from '../act/unreadable.js';
import type { Message } from '../aws/queue.js';
import { installKey } from '../store/installs.js';
import type { HubServices } from './services.js';
import { take } from './take.js';

/** With the queue's thousand attempts, that makes four days. */
const LONGEST_RETRY_SECONDS = 360;
const TEST_LASTS = 30 * SECOND;

/** Each member's messages in the order of their times, and the members at once. Gives the ids of those that must come again. */
export async function receive(services: HubServices, messages: readonly Message[]): Promise<string[]> {
  const now = services.clock.now();
  const letters = messages.map((message) => ({ message, content: readHubMessage(message.body, now) }));
  const timeOf = ({ content }: (typeof letters)[number]): number =>
    content.kind === 'report' ? Date.parse(content.report.detail.time) : 0;
  const bySender = groupBy(
    letters.sort((a, b) => timeOf(a) - timeOf(b)),
    ({ content }) => (content.kind === 'report' ? installKey(content.member) : content.kind),
  );
  const failed: string[] = [];
  await pMap(bySender.values(), async (own) => {
    for (const { message, content } of own) {
      const seconds = secondsToWait(content, now);
      if (seconds > 0) {
        failed.push(message.id);
        await services.inbox.retryAfter(message.receiptHandle, seconds).catch(() => undefined);
        continue;
      }
      try {
        await handle(services, message, content).catch((error) => reportUnreadable(services, error));
      } catch (error) {
        failed.push(message.id);
        await retrySoon(services, error, [message], LONGEST_RETRY_SECONDS);
      }
    }
  });
  return failed;
}

/** A test's two messages leave together. If its end overtook its start, nobody would be paged. */
function secondsToWait(content: HubMessage, now: number): number {
  if (content.kind !== 'report' || content.report['detail-type'] !== 'Alert') return 0;
  const { test, state, time } = content.report.detail;
  return test && state === 'closed' ? secondsUntil(Date.parse(time) + TEST_LASTS, now) : 0;
}

async function handle(services: HubServices, message: Message, content: HubMessage): Promise<void> {
  switch (content.kind) {
    case 'report':
      return take(services, content.member, content.report, message);
    case 'reminder':
      return sendHeld(services, message.receives > 1).catch((error) => leaveToReminder(services, error, [message]));
    case 'malformed':
      services.log.error('Set aside a malformed message', { messageId: message.id, why: content.why });
      return services.inbox.setAside(message.body, content.why);
  }
}
