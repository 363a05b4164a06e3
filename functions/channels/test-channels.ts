import pMap from 'p-map';
import type { ChannelResult, ChannelTest } from '../../core/channels/channel-test.js';
import { type News, readNews } from '../../core/channels/news.js';
import { parcelOf } from '../../core/channels/parcel.js';
import type { Answer } from '../../core/channels/retries.js';
import type { Destination } from '../../core/policy/routes.js';
import { SECOND } from '../../core/time.js';
import { senderTo } from './sender.js';
import type { ChannelServices } from './services.js';

/** Slack takes one message a second. */
const BETWEEN_MESSAGES = 1.1 * SECOND;

/** Sends both messages at once, and only once: a failed test raises no alarm. */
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
  const tell = (news: News): Promise<Answer> => {
    const { id: messageId, time, word: { key = '', state = undefined } = {} } = news;
    return send([parcelOf(news, { messageId, key, state, time, since: time }, undefined)]);
  };
  const open = await tell(opening);
  await services.clock.sleep(BETWEEN_MESSAGES);
  const closed = await tell(closing);

  const ok = open.result === 'taken' && closed.result === 'taken';
  // What has waited for a mended channel need not wait for its next reminder.
  if (ok) await services.queue.send({ destinationId }, 0);
  if (open.result === 'taken' && !ok) {
    // A test must not leave a page open.
    await services.queue.send({ destinationId, notification: closing.notification }, 0);
    await services.queue.send({ destinationId, notification: opening.notification, sentBlind: true }, 5);
  }
  return { channel, secret, routes: [...routes.keys()], ok, open: open.said, closed: closed.said };
}
