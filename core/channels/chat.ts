import { type Destination, wants } from '../policy/routes.js';
import { type Due, shareOf, stillOpen } from './due.js';
import { isAfterEnd, isOpen, type Memory } from './memory.js';
import type { News, Word } from './news.js';

// What Slack and Teams are sent: every message that is for them, once.

export function chatDeliveries(memory: Memory, news: News, destination: Destination): Due[] {
  const { id: messageId, time, word, entries } = news;
  if (!word) {
    return wants(destination, { severity: 'info' }) ? [{ messageId, key: messageId, time }] : [];
  }
  const ends: Due[] = [];
  /** Whatever follows an `open` goes where that went. */
  const goes = (each: Word, isWanted = wants(destination, each)): boolean => {
    const { key, state, entry } = each;
    const before = memory.of(key);
    if (!isWanted && !isOpen(before)) {
      if (state === 'closed' && isAfterEnd(each.time, before)) memory.hear(each, { unsentEnd: { messageId, entry } });
      return false;
    }
    const after = memory.hear(each, { unsentEnd: undefined });
    const { unsentEnd, closedAt = time } = before ?? {};
    if (state === 'open' && !isOpen(after) && unsentEnd) {
      const share = unsentEnd.entry === undefined ? undefined : [unsentEnd.entry];
      ends.push({ messageId: unsentEnd.messageId, key, state: 'closed', time: closedAt, share });
    }
    return true;
  };

  if (entries.length === 0) {
    return goes(word) ? [{ messageId, key: word.key, state: word.state, time }, ...ends] : [];
  }
  const own = entries.filter((entry) => goes(entry));
  if (own.length === 0) return [];
  const state = stillOpen(own).length > 0 ? 'open' : 'closed';
  const share = shareOf(own, news);
  // The digest's own end is also about other teams' groups. A route with a share hears the ends of its incidents.
  if (state === 'open' && !share) goes({ ...word, state }, true);
  return [{ messageId, key: word.key, state, time, share }, ...ends];
}
