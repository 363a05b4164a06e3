import type { Context } from '../decide/context.js';
import { groupBy } from '../group-by.js';
import { type ChannelState, type Delivery, NOTHING_HEARD, type Storm } from '../model/channel-state.js';
import { CHANNELS, type Destination } from '../policy/routes.js';
import { chatDeliveries } from './chat.js';
import { type Due, latestDue } from './due.js';
import { isOpen, Memory } from './memory.js';
import { isFirstAllClear, type News } from './news.js';
import { pageDeliveries } from './pages.js';

// Adds a message to what waits for one destination.

const MESSAGES_KEPT = 1000;

type Here = Pick<Context, 'account' | 'region' | 'now'>;

/** Messages may come twice, and in any order. Gives `state` back if there is nothing to store. */
export function enqueue(state: ChannelState, news: News, destination: Destination, here: Here): ChannelState {
  if (state.seen.includes(news.id) || isFirstAllClear(news)) return state;
  const memory = new Memory(state.heard);
  const { due, storms = state.storms } = deliveriesOf(memory, state, news, destination, here);
  const hasEnd = [news.word, ...news.entries].some((word) => word?.state === 'closed');
  if (due.length === 0 && !hasEnd) return state;
  const seen = [...state.seen, news.id].slice(-MESSAGES_KEPT);
  return withWaiting({ ...state, seen, heard: memory.kept(), storms }, due, destination, here.now);
}

/** What is sent while the destination's state cannot be read. It closes no page, since that may have opened again. */
export function blindDeliveries(news: News, destination: Destination, here: Here): Delivery[] {
  return enqueue(NOTHING_HEARD, news, destination, here).waiting;
}

/** For a message whose `blindDeliveries` have gone out. A page that they should not have opened is closed again. */
export function enqueueSent(state: ChannelState, news: News, destination: Destination, here: Here): ChannelState {
  const after = enqueue(state, news, destination, here);
  const sent = blindDeliveries(news, destination, here);
  if (CHANNELS[destination.channel].shows === 'chat') {
    return { ...after, waiting: after.waiting.flatMap((each) => withoutSent(each, sent, news)) };
  }
  const open = new Set([...after.heard.filter(isOpen), ...after.storms].map(({ key }) => key));
  const over = sent.filter(({ key }) => !open.has(key));
  const ends = over.map((each): Due => ({ ...each, state: 'closed' }));
  return withWaiting(after, ends, destination, here.now);
}

function deliveriesOf(
  memory: Memory,
  { storms }: ChannelState,
  news: News,
  destination: Destination,
  { account, region }: Here,
): { due: Due[]; storms?: Storm[] } {
  switch (CHANNELS[destination.channel].shows) {
    case 'chat':
      return { due: chatDeliveries(memory, news, destination) };
    case 'pager':
      return pageDeliveries(memory, storms, news, destination);
    case 'findings': {
      const { alert, word, entries } = news;
      // Security Hub takes a finding only from the account that it is about.
      if (!word || alert?.account !== account || alert.region !== region) return { due: [] };
      return { due: (alert.digest ? entries : [word]).flatMap((each) => latestDue(memory, each, news)) };
    }
  }
}

/** Outside a chat, a delivery takes the place of what waits for the same key. So no trigger follows its resolve. */
export function withWaiting(state: ChannelState, due: Due[], { channel }: Destination, now: number): ChannelState {
  const { shows } = CHANNELS[channel];
  const byKey = groupBy(state.waiting, ({ key }) => key);
  for (const each of due) {
    const earlier = byKey.get(each.key) ?? [];
    // Each trigger of a storm names other groups.
    const stays = ({ state }: Delivery): boolean =>
      shows === 'chat' || (shows === 'pager' && state === 'open' && each.state === 'open');
    // The alarm about a late delivery must not be put off by its successors.
    const since = Math.min(now, ...earlier.filter((old) => !stays(old) && !old.setAside).map(({ since }) => since));
    byKey.set(each.key, [...earlier.filter(stays), { ...each, since }]);
  }
  const rank = (delivery: Delivery): number => Number(delivery.state === 'closed');
  return { ...state, waiting: [...byKey.values()].flat().sort((a, b) => a.time - b.time || rank(a) - rank(b)) };
}

/** Of a digest, a route may be due more than it was sent blind: the ends of incidents that it had been told of. */
function withoutSent(delivery: Delivery, sent: readonly Delivery[], { entries }: News): Delivery[] {
  const same = sent.find(({ messageId }) => messageId === delivery.messageId);
  if (!same) return [delivery];
  const share = (delivery.share ?? entries.flatMap(({ entry }) => entry ?? [])).filter(
    (entry) => same.share?.includes(entry) === false,
  );
  return share.length > 0 ? [{ ...delivery, share }] : [];
}
