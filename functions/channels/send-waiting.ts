import pMap from 'p-map';
import { Memory } from '../../core/channels/memory.js';
import { isAboutChannel, type News, readNews } from '../../core/channels/news.js';
import { type Parcel, parcelOf } from '../../core/channels/parcel.js';
import { type Answer, endTurn, nextDeliveries, overdue, type Turn, withoutTaken } from '../../core/channels/retries.js';
import type { ChannelState, Delivery } from '../../core/model/channel-state.js';
import { type Destination, destinationName } from '../../core/policy/routes.js';
import { SECOND, secondsUntil } from '../../core/time.js';
import { messageAt, stateOf } from '../store/channels.js';
import { find, ifUnreadable, type Stored, update } from '../store/objects.js';
import { type Send, senderTo } from './sender.js';
import type { ChannelServices } from './services.js';

/** For reading a message and the secret before a request, and for the dead letters and the bucket after it. */
const AROUND_A_REQUEST = 15 * SECOND;
/** The rest follow after the next failure. */
const SET_ASIDE_AT_ONCE = 20;

/**
 * Sends what waits for one destination, if `holder` has claimed it. Leaves a reminder for whatever still waits then.
 * `fresh` spares the read of a message that has just come.
 */
export async function sendWaiting(
  services: ChannelServices,
  destination: Destination,
  claimed: Stored<ChannelState>,
  holder: string,
  fresh?: News,
): Promise<void> {
  const isOurs = claimed.value.holder === holder;
  const { waiting, dueAt } = isOurs
    ? await takeTurn(services, destination, claimed, reader(services, fresh))
    : claimed.value;
  if (waiting.length === 0 || dueAt === undefined) return;
  await services.queue.send({ destinationId: destination.id, dueAt }, secondsUntil(dueAt, services.clock.now()));
}

/** A channel's own alarm is not set aside, or it would raise itself again. */
export async function setAside(
  services: ChannelServices,
  destination: Destination,
  news: News | undefined,
  said: string,
): Promise<void> {
  if (news && isAboutChannel(news, destination.channel)) return;
  const why = `${destinationName(destination)}: ${said}`;
  await services.setAside(destination.channel, JSON.stringify(news?.notification ?? { why }), why);
}

type Reader = (messageId: string) => Promise<News | undefined>;

async function takeTurn(
  services: ChannelServices,
  destination: Destination,
  claimed: Stored<ChannelState>,
  newsOf: Reader,
): Promise<ChannelState> {
  const { clock, log, deadline, patience } = services;
  const slot = stateOf(destination);
  const send = senderTo(services, destination);
  const turn: Turn = { rejected: [] };
  let stored = claimed;
  while (clock.now() < deadline - patience - AROUND_A_REQUEST) {
    const next = nextDeliveries(stored.value, turn.rejected, services.channels[destination.channel].atOnce);
    if (next.length === 0) break;
    const { tried, answer } = await attempt(send, stored.value, next, newsOf);
    const { result, said, only } = answer;
    const taken = tried.filter(({ key }) => result === 'taken' || (only && !only.includes(key)));
    const fields = { destination: destinationName(destination), keys: tried.map(({ key }) => key), result, said, only };
    if (result === 'taken') log.info('Delivered', fields);
    else log.warn('Not delivered', fields);
    if (taken.length > 0) stored = await update(services, slot, (state) => withoutTaken(state, taken), stored);
    if (result === 'taken') continue;
    turn.failure = answer;
    if (result !== 'rejected') break;
    turn.rejected.push(...tried.filter((each) => !taken.includes(each)));
  }

  const late = new Set(overdue(stored.value, turn, clock.now()).map(({ messageId }) => messageId));
  const copied = [...late].slice(0, SET_ASIDE_AT_ONCE);
  await pMap(copied, async (id) => setAside(services, destination, await newsOf(id), turn.failure?.said ?? ''));
  return (await update(services, slot, (state) => endTurn(state, turn, copied, clock.now()), stored)).value;
}

/** What has no readable message is rejected by itself, so that it holds nothing else back. */
async function attempt(
  send: Send,
  { heard }: ChannelState,
  next: Delivery[],
  newsOf: Reader,
): Promise<{ tried: Delivery[]; answer: Answer }> {
  const memory = new Memory(heard);
  const parcels: Parcel[] = [];
  const lost: Delivery[] = [];
  for (const delivery of next) {
    const news = await newsOf(delivery.messageId);
    if (news) parcels.push(parcelOf(news, delivery, memory.of(delivery.key)));
    else lost.push(delivery);
  }
  const [first, ...others] = parcels;
  if (first && lost.length === 0) return { tried: next, answer: await send([first, ...others]) };
  return { tried: lost, answer: { result: 'rejected', said: 'Its copy in the bucket is gone or unreadable' } };
}

/** Remembers the last message that it read, since a digest gives many deliveries in a row. */
function reader(services: ChannelServices, fresh: News | undefined): Reader {
  let last = fresh;
  return async (messageId) => {
    if (last?.id === messageId) return last;
    const stored = await find(services, messageAt(messageId)).catch(ifUnreadable(undefined));
    const news = stored && readNews(stored.value, services.stackName);
    last = news;
    return news;
  };
}
