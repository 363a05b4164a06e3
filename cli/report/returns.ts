import { groupBy } from '../../core/group-by.js';
import type { Change, Return } from '../../core/ledger/change.js';
import { timeOf } from '../../core/ledger/entry.js';
import { type Rule, ruleKey, ruleKeys } from '../../core/rules/rule.js';

/** With which of a change's returns one of its rules came back, if the group's changes leave no doubt. */
export type ReturnFinder = (returns: readonly Return[], rule: Rule) => Return | undefined;

/** A return counts its rules and does not name them, so where there are several, what was added then decides. */
export function returnFinder(changes: readonly Change[]): ReturnFinder {
  const byTime = groupBy(changes, timeOf);
  const addedKeys = new Map<number, Set<string>>();

  function addedAt(at: number): Set<string> {
    const keys = addedKeys.get(at) ?? ruleKeys((byTime.get(at) ?? []).flatMap(({ added }) => added));
    addedKeys.set(at, keys);
    return keys;
  }

  return (returns, rule) => {
    if (returns.length === 1) return returns[0];
    const key = ruleKey(rule);
    const [first, second] = returns.filter((each) => addedAt(timeOf(each)).has(key));
    return first && second && timeOf(first) === timeOf(second) ? undefined : first;
  };
}
