import pMap from 'p-map';
import type { ChannelResult, ChannelTest } from '../../core/channels/channel-test.js';
import type { Due } from '../../core/channels/due.js';
import { withWaiting } from '../../core/channels/enqueue.js';
import { type News, readNews } from '../../core/channels/news.js';
import { parcelOf } from '../../core/channels/parcel.js';
import type { Answer } from '../../core/channels/retries.js';
import { CHANNELS, type Destination } from '../../core/policy/routes.js';
import { SECOND } from '../../core/time.js';
import { messageAt, stateOf } from '../store/channels.js';
import { update, write } from '../store/objects.js';
import { senderTo } from './sender.js';
import type { ChannelServices } from './services.js';

/** Slack takes one message a second. */
const BETWEEN_MESSAGES = 1.1 * SECOND;
/** A channel that asks for no longer a pause than this is busy, and not broken. */
const SHORT_PAUSE = 2 * SECOND;

/** Sends both messages directly, so that each answer can be reported. */
export function testChannels(
  services: ChannelServices,
  { test, destinationIds }: ChannelTest,
  topicArn: string,
): Promise<ChannelResult[]> {
  const [opening, closing] = test.map((alert) => {
    const notification = { MessageId: alert.incidentId, TopicArn: topicArn, Timestamp: alert.time };
    return readNews({ ...notification, Message: JSON.stringify(alert) }, services.stackName);
  }) as [News, News];
  const chosen = services.destinations.filter(({ id }) => destinationIds.includes(id));
  return pMap(chosen, (destination) => testChannel(services, destination, opening, closing));
}

async function testChannel(
  services: ChannelServices,
  destination: Destination,
  opening: News,
  closing: News,
): Promise<ChannelResult> {
  const { id: destinationId, channel, secret, routes } = destination;
  const send = senderTo(services, destination);
  const tell = async (news: News): Promise<Answer> => {
    const parcel = parcelOf(news, dueOf(news), undefined);
    const answer = await send([parcel]);
    if (answer.retryAfter === undefined || answer.retryAfter > SHORT_PAUSE) return answer;
    await services.clock.sleep(Math.max(answer.retryAfter, BETWEEN_MESSAGES));
    return send([parcel]);
  };
  const open = await tell(opening);
  await services.clock.sleep(BETWEEN_MESSAGES);
  const closed = await tell(closing);

  const ok = open.result === 'taken' && closed.result === 'taken';
  // A test must not leave a page open. One whose request got no answer may have opened too.
  const mayBeOpen = closed.result !== 'taken' && (open.result === 'taken' || open.result === 'failed');
  const mustClose = mayBeOpen && CHANNELS[channel].shows !== 'chat';
  if (mustClose) {
    await write(services, messageAt(closing.id), closing.notification);
    await update(services, stateOf(destination), (state) =>
      withWaiting(state, [dueOf(closing)], destination, services.clock.now()),
    );
  }
  // Nor need what has waited for a mended channel wait for its next reminder.
  if (ok || mustClose) await services.queue.send({ destinationId }, 0);
  return { channel, secret, routes: [...routes.keys()], ok, open: open.said, closed: closed.said };
}

function dueOf({ id: messageId, time, word }: News): Due {
  return { messageId, key: word?.key ?? messageId, state: word?.state, time };
}
