import type { Storm } from '../model/channel-state.js';
import { type Destination, wants } from '../policy/routes.js';
import { MINUTE } from '../time.js';
import { type Due, latestDue, shareOf, stillOpen } from './due.js';
import { isAfterEnd, isOpen, type Memory } from './memory.js';
import type { News, Word } from './news.js';

// What PagerDuty is sent: a page for each critical incident or alarm, and one for a whole storm.

/** A digest that comes this soon after another belongs to the same storm. A later one wakes someone again. */
const SAME_STORM = 5 * MINUTE;

export function pageDeliveries(
  memory: Memory,
  storms: readonly Storm[],
  news: News,
  destination: Destination,
): { due: Due[]; storms: Storm[] } {
  const { id: messageId, time, word, entries } = news;
  const isPaged = (each: Word): boolean => each.severity === 'critical' && wants(destination, each);
  const words = entries.length > 0 ? entries : word ? [word] : [];
  const due = words
    .filter((each) => each.state === 'closed' || (each === word && isPaged(each)))
    .flatMap((each) => latestDue(memory, each, news));

  const remaining = (open: Storm['open']): Storm['open'] =>
    open.filter((each) => isAfterEnd(each.time, memory.of(each.key)) && !memory.of(each.digestId)?.closedAt);
  const reviewed = storms.map((storm) => ({ ...storm, open: remaining(storm.open) }));
  for (const { key, open } of reviewed) if (open.length === 0) due.push({ messageId, key, state: 'closed', time });
  const ongoing = reviewed.filter(({ open }) => open.length > 0);

  const own = entries.filter((entry) => wants(destination, entry));
  const critical = new Set(own.filter((each) => each.state === 'open' && isPaged(each)).map(({ key }) => key));
  const unpaged = stillOpen(own).filter(({ key }) => critical.has(key) && !isOpen(memory.of(key)));
  const open = word ? remaining(unpaged.map(({ key, time }) => ({ key, time, digestId: word.key }))) : [];
  if (!word || open.length === 0) return { due, storms: ongoing };

  const earlier = ongoing.find((storm) => Math.abs(storm.time - time) <= SAME_STORM);
  const storm = {
    key: earlier?.key ?? word.key,
    time: Math.max(earlier?.time ?? time, time),
    open: [...(earlier?.open ?? []), ...open],
  };
  return {
    due: [...due, { messageId, key: storm.key, state: 'open', time, share: shareOf(own, news) }],
    storms: [...ongoing.filter((each) => each !== earlier), storm],
  };
}
