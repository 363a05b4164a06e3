import type { Heard } from '../model/channel-state.js';
import type { Word } from './news.js';

/** Enough for the largest storm, whose ends may overtake one of its digests. */
const ENDS_KEPT = 2500;

/** In the same millisecond, an end comes after a beginning. */
export function isOpen(heard: Heard | undefined): boolean {
  return heard?.opened !== undefined && isAfterEnd(heard.opened.at, heard);
}

export function isAfterEnd(time: number, heard: Heard | undefined): boolean {
  return time > (heard?.closedAt ?? -1);
}

/** What one destination has heard, while a message is being added to it. */
export class Memory {
  readonly #heard: Map<string, Heard>;

  constructor(heard: readonly Heard[]) {
    this.#heard = new Map(heard.map((each) => [each.key, each]));
  }

  of(key: string): Heard | undefined {
    return this.#heard.get(key);
  }

  /** Gives what is known with it. */
  hear({ key, time, state, severity }: Word, more: Partial<Heard> = {}): Heard {
    const before = this.of(key);
    const { opened, closedAt = time } = before ?? {};
    const latest = opened && opened.at > time ? opened : { at: time, severity };
    const news =
      state === 'open'
        ? { opened: { ...latest, first: Math.min(opened?.first ?? time, time) } }
        : { closedAt: Math.max(closedAt, time) };
    const after = { ...before, key, ...news, ...more };
    this.#heard.delete(key);
    this.#heard.set(key, after);
    return after;
  }

  /** All that is open, and the latest that have ended. */
  kept(): Heard[] {
    const all = [...this.#heard.values()];
    const forgotten = new Set(all.filter((heard) => !isOpen(heard)).slice(0, -ENDS_KEPT));
    return all.filter((heard) => !forgotten.has(heard));
  }
}
