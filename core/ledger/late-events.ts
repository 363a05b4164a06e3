import { groupBy } from '../group-by.js';
import { type Rule, ruleKey } from '../rules/rule.js';
import { DAY, SECOND, wholeSecond } from '../time.js';
import { type Entry, timeOf } from './entry.js';
import { changesRules, endsGroup } from './group-state.js';

/** EventBridge gives an event up after a day. */
export const LATEST_EVENT = DAY;

/** A read is timed from before it was sent, so it may show a call that is a little later. */
const READ_TIME = 15 * SECOND;

/** Takes from each unexplained entry what an event has explained since. `entries` are one group's. */
export function withoutExplained(entries: readonly Entry[]): Entry[] {
  if (!entries.some(({ kind }) => kind === 'unexplained')) return [...entries];
  const calls = entries.filter((entry) => changesRules(entry) && entry.kind !== 'unexplained');
  const timesOf = (list: 'added' | 'removed'): Map<string, { at: number }[]> =>
    groupBy(
      calls.flatMap((call) => call[list].map((rule) => ({ key: ruleKey(rule), at: timeOf(call) }))),
      ({ key }) => key,
    );
  const [additions, removals] = [timesOf('added'), timesOf('removed')];
  return entries.flatMap((entry) => {
    if (entry.kind !== 'unexplained') return entry;
    if (entry.deleted) return calls.some(endsGroup) ? [] : entry;
    const from = Math.max(entry.after ? wholeSecond(Date.parse(entry.after)) : 0, timeOf(entry) - LATEST_EVENT);
    const lacksCall = (times: typeof additions) => (rule: Rule) =>
      !times.get(ruleKey(rule))?.some(({ at }) => at >= from && at <= timeOf(entry) + READ_TIME);
    const [added, removed] = [entry.added.filter(lacksCall(additions)), entry.removed.filter(lacksCall(removals))];
    return added.length + removed.length > 0 ? { ...entry, added, removed } : [];
  });
}
