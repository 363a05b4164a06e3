import { blindDeliveries, enqueue, enqueueSent } from '../../core/channels/enqueue.js';
import { type News, readNews } from '../../core/channels/news.js';
import { type Parcel, parcelOf } from '../../core/channels/parcel.js';
import { claim } from '../../core/channels/retries.js';
import type { ChannelState, Notification } from '../../core/model/channel-state.js';
import { type Destination, destinationName } from '../../core/policy/routes.js';
import { messageAt, stateOf } from '../store/channels.js';
import { Contended, read, type Stored, update, write } from '../store/objects.js';
import { sendWaiting, setAside } from './send-waiting.js';
import { senderTo } from './sender.js';
import { type ChannelServices, hereOf, type Job } from './services.js';

// The ways in: a message of the topic, and a job from the function's own queue.

/** After this, the turn of an invocation that failed has run out. */
const RETRY_SECONDS = 60;

/** Each destination is served at the same time as the others, and is tried again by itself. */
export async function receive(services: ChannelServices, notification: Notification): Promise<void> {
  const news = readNews(notification, services.stackName);
  // A test reaches its own stack's channels by another way, so that their answers can be reported.
  if (news.alert?.test && !news.alert.viaHub) return;
  const saved = write(services, messageAt(news.id), notification);
  const results = await Promise.allSettled(
    services.destinations.map((destination) =>
      take(services, destination, news, { saved, isFirst: true }).catch((error) => {
        services.log.error('Left to the queue', { destination: destinationName(destination), error });
        return services.queue.send({ destinationId: destination.id, notification }, RETRY_SECONDS);
      }),
    ),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** If this throws, the queue brings the job again. */
export async function runJob(services: ChannelServices, job: Job, redelivered: boolean): Promise<void> {
  const { destinationId, notification, sentBlind, dueAt } = job;
  const destination = services.destinations.find(({ id }) => id === destinationId);
  if (!destination) return services.log.warn('The settings no longer name this destination', { destinationId });
  if (notification) {
    const news = readNews(notification, services.stackName);
    return take(services, destination, news, { saved: write(services, messageAt(news.id), notification), sentBlind });
  }
  const found = await read(services, stateOf(destination));
  // The invocation that had this job before may have died after it changed the time.
  if (dueAt !== undefined && dueAt !== found.value.dueAt && !redelivered) return;
  const holder = crypto.randomUUID();
  const claiming = (state: ChannelState): ChannelState => claim(state, holder, services.deadline, services.clock.now());
  await sendWaiting(services, destination, await update(services, stateOf(destination), claiming, found), holder);
}

interface Taking {
  /** The write of the message's copy. */
  saved: Promise<unknown>;
  isFirst?: boolean;
  sentBlind?: boolean;
}

async function take(services: ChannelServices, destination: Destination, news: News, taking: Taking): Promise<void> {
  const holder = crypto.randomUUID();
  const add = (state: ChannelState): ChannelState => {
    const here = hereOf(services);
    const after = (taking.sentBlind ? enqueueSent : enqueue)(state, news, destination, here);
    return claim(after, holder, services.deadline, here.now);
  };
  let stored: Stored<ChannelState>;
  try {
    await taking.saved;
    stored = await update(services, stateOf(destination), add);
  } catch (error) {
    if (taking.sentBlind || error instanceof Contended) throw error;
    if (!(await sendBlind(services, destination, news, taking))) throw error;
    services.log.error('Sent without the bucket', { destination: destinationName(destination), error });
    const job = { destinationId: destination.id, notification: news.notification, sentBlind: true };
    return services.queue.send(job, RETRY_SECONDS);
  }
  await sendWaiting(services, destination, stored, holder, news);
}

/** The alarm about a broken bucket must still wake someone. Gives false unless something was sent, and all of it taken. */
async function sendBlind(
  services: ChannelServices,
  destination: Destination,
  news: News,
  { isFirst }: Taking,
): Promise<boolean> {
  const parcels = blindDeliveries(news, destination, hereOf(services)).map((each) => parcelOf(news, each, undefined));
  const send = senderTo(services, destination);
  const { atOnce } = services.channels[destination.channel];
  for (let from = 0; from < parcels.length; from += atOnce) {
    const { result, said } = await send(parcels.slice(from, from + atOnce) as [Parcel]);
    if (result === 'taken') continue;
    if (isFirst) await setAside(services, destination, news, said);
    return false;
  }
  return parcels.length > 0;
}
