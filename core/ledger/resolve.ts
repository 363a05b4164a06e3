import { groupBy } from '../group-by.js';
import type { Direction, Rule } from '../rules/rule.js';
import { wholeSecond } from '../time.js';
import { type Entry, timeOf } from './entry.js';
import { changesRules, GroupState } from './group-state.js';
import { withoutExplained } from './late-events.js';
import { inOrderOfCalls } from './order.js';
import { announcesWrites, withOwnWrites } from './own-writes.js';

// Lines are stored as they came. What needs the other lines is worked out here, so their order of arrival cannot matter.

/** The group as a snapshot shows it. */
export interface Baseline {
  at: number;
  rules: readonly Rule[];
}

/** One group's entries: each once, in the order of the calls, and with the rules that ids stand for. */
export function resolve(
  stored: readonly Entry[],
  baseline?: Baseline,
  directions?: ReadonlyMap<string, Direction>,
): Entry[] {
  const once = [...new Map(byTime(stored).map((entry) => [entry.id, entry])).values()];
  const state = new GroupState(undefined, directions);
  // A new group's first calls may be entered before anything knows its name.
  const groupName = once.find((entry) => entry.groupId && entry.groupName)?.groupName;
  let pending = baseline;
  const resolved: Entry[] = [];
  for (const [at, entries] of groupBy(byTime(withOwnWrites(once)), timeOf)) {
    if (pending && at >= wholeSecond(pending.at)) {
      state.start(pending.rules);
      pending = undefined;
    }
    for (const entry of inOrderOfCalls(entries, state)) {
      const whole = state.withRules(entry);
      state.apply(whole);
      resolved.push(groupName && !whole.groupName ? { ...whole, groupName } : whole);
    }
  }
  return withoutExplained(resolved);
}

/** The first of one group's entries that cannot be resolved without knowing what the group had. */
export function firstNeedingBaseline(entries: readonly Entry[]): Entry | undefined {
  const calls = byTime(entries).filter(changesRules);
  const timesOfAdding = new Set(calls.filter(({ added }) => added.length > 0).map(timeOf));
  const isUnordered = (call: Entry): boolean => timesOfAdding.has(timeOf(call)) && call.removed.some(({ id }) => !id);
  return calls.find((call) => call.ruleIds || call.kind === 'modify' || call.kind === 'delete' || isUnordered(call));
}

/** Whether what came before or after these entries can change what they say. */
export function dependsOnNeighbours(entries: readonly Entry[]): boolean {
  const isDependent = (entry: Entry): boolean =>
    entry.kind === 'unexplained' || !!entry.byGuardrail || announcesWrites(entry);
  return entries.some(isDependent) || firstNeedingBaseline(entries) !== undefined;
}

function byTime(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => timeOf(a) - timeOf(b));
}
