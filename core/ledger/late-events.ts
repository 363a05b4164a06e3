import { groupBy } from '../group-by.js';
import { type Rule, ruleKey } from '../rules/rule.js';
import { DAY, SECOND, wholeSecond } from '../time.js';
import { type Entry, timeOf } from './entry.js';
import { changesRules, endsGroup } from './group-state.js';

/** EventBridge gives an event up after a day. */
export const LATEST_EVENT = DAY;

/** A read is timed from before it was sent, so it may show a call that is a little later. */
const READ_TIME = 15 * SECOND;

const LISTS = ['removed', 'added'] as const;

/** Takes from each unexplained entry what an event has explained since. `entries` are one group's, in order. */
export function withoutExplained(entries: readonly Entry[]): Entry[] {
  if (!entries.some(({ kind }) => kind === 'unexplained')) return [...entries];
  const calls = entries.filter((entry) => changesRules(entry) && entry.kind !== 'unexplained');
  const effects = groupBy(
    calls.flatMap((call) =>
      LISTS.flatMap((list) => call[list].map((rule) => ({ key: ruleKey(rule), at: timeOf(call), list }))),
    ),
    ({ key }) => key,
  );
  return entries.flatMap((entry) => {
    if (entry.kind !== 'unexplained') return entry;
    if (entry.deleted) return calls.some(endsGroup) ? [] : entry;
    const noticedAt = timeOf(entry);
    const from = Math.max(entry.after ? wholeSecond(Date.parse(entry.after)) : 0, noticedAt - LATEST_EVENT);
    const lacksCall = (list: (typeof LISTS)[number]) => (rule: Rule) => {
      const some = (effects.get(ruleKey(rule)) ?? []).filter(({ at }) => at >= from && at <= noticedAt + READ_TIME);
      // Only the last call before the read explains what it showed. Any call from its second on may have been that.
      const candidates = some.slice(
        Math.max(
          0,
          some.findLastIndex(({ at }) => at < noticedAt),
        ),
      );
      return !candidates.some((effect) => effect.list === list);
    };
    const [added, removed] = [entry.added.filter(lacksCall('added')), entry.removed.filter(lacksCall('removed'))];
    return added.length + removed.length > 0 ? { ...entry, added, removed } : [];
  });
}
