import type { Delivery } from '../model/channel-state.js';
import { isOpen, type Memory } from './memory.js';
import type { News, Word } from './news.js';

/** A delivery, before it begins to wait. */
export type Due = Omit<Delivery, 'since'>;

/** The last entry of each incident, if that says `open`. */
export function stillOpen(entries: readonly Word[]): Word[] {
  return [...new Map(entries.map((word) => [word.key, word])).values()].filter(({ state }) => state === 'open');
}

/** Undefined for the whole digest. */
export function shareOf(own: readonly Word[], { entries }: News): number[] | undefined {
  return own.length === entries.length ? undefined : own.flatMap(({ entry }) => entry ?? []);
}

/** For a page or a finding: the delivery that a word calls for, if it is the latest that is known. */
export function latestDue(memory: Memory, word: Word, { id: messageId }: News): Due[] {
  const { key, state, time, entry } = word;
  const wasOpen = isOpen(memory.of(key));
  const after = memory.hear(word);
  const isNews = state === 'open' ? isOpen(after) && after.opened?.at === time : wasOpen && !isOpen(after);
  return isNews ? [{ messageId, key, state, time, entry }] : [];
}
