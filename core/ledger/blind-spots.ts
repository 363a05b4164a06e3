import { groupBy } from '../group-by.js';
import { isoTime } from '../time.js';
import { type Entry, timeOf } from './entry.js';
import { changesRules } from './group-state.js';

/** A time in which a group may have changed with nothing in its own entries to show it. */
export interface BlindSpot {
  from: string;
  /** Absent if it has not ended. */
  until?: string;
  why: string;
}

/** `entries` are those that name no group, oldest first. A sweep notices a stopped trail up to `sweepInterval` late. */
export function blindSpotsIn(entries: readonly Entry[], sweepInterval: number): BlindSpot[] {
  const outages = [...groupBy(entries, ({ incidentId }) => incidentId).values()].flatMap((some) => {
    const [first, last] = [some.find(({ alert }) => alert?.noTrail), some.at(-1)];
    const until = last?.alert?.state === 'closed' ? last.time : undefined;
    return first ? { from: isoTime(timeOf(first) - sweepInterval), until, why: 'No trail was logging.' } : [];
  });
  const calls = entries.filter(changesRules).map(({ time, kind }) => {
    return { from: time, until: time, why: `A call to ${kind} does not say which group it changed.` };
  });
  return [...outages, ...calls].sort((a, b) => a.from.localeCompare(b.from));
}
