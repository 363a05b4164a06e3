import { isControllerRule } from '../policy/checks/comparison.js';
import type { CheckId } from '../policy/finding.js';
import type { Direction, Rule } from '../rules/rule.js';
import { wholeSecond } from '../time.js';
import { sessionOf } from '../trail/call.js';
import type { NotedCall } from '../trail/journal.js';
import type { Loss } from './checks/losses.js';
import type { Evidence } from './evidence/evidence.js';
import type { Facts } from './facts.js';
import type { Observation } from './observation.js';

/** What one session did to one direction, and what undoing it would take. The holds are weighed on this. */
export interface Change {
  /** The check that asks for it to be undone. */
  ground: CheckId;
  direction: Direction;
  add: Evidence[];
  revoke: Rule[];
  /** For `empty-group` and `lost-rules`, to which several sessions may have contributed. */
  completion?: Completion;
  /** Now, unless a restore that was decided earlier is being resumed. */
  decidedAt: number;
}

/** A change, with all that a hold may look at. */
export interface Case extends Observation, Change {
  facts: Facts;
}

export function callsBehind({ add, revoke, journal }: Pick<Case, 'add' | 'revoke' | 'journal'>): NotedCall[] {
  return [
    ...new Set([...add.flatMap(({ calls }) => calls), ...revoke.flatMap((rule) => journal.addition(rule)?.call ?? [])]),
  ];
}

/** When it began, by its earliest call. */
export function beganAt(change: Case): number {
  return Math.min(wholeSecond(change.decidedAt), ...callsBehind(change).map(({ at }) => at));
}

/** Who completed a loss. */
interface Completion {
  /** There are several if their calls fell in one second. */
  sessions: string[];
  /** A rule went that no event explains, and that may have been the last to go. */
  isUnknown: boolean;
  /** When the last of the rules was seen to be gone. */
  noticedAt: number;
}

/** `named` is every rule that the check names, whoever removed it. */
export function completionOf(
  check: CheckId,
  direction: Direction,
  named: readonly Loss[],
  { journal, context }: Observation,
): Completion {
  const noticedAt = Math.max(...named.map(({ removal }) => removal.noticedAt));
  const completeAt = named.some(({ isNews }) => isNews) ? context.now : noticedAt;
  // A direction may run empty by a call that no check names, such as a visitor's leaving.
  const others = (check === 'empty-group' ? journal.touches(direction) : [])
    .filter(({ effect, rule, call }) => effect === 'removed' && !isControllerRule(rule) && call.at <= completeAt)
    .map(({ call }) => call);
  const calls = [...new Set([...named.flatMap((loss) => loss.calls), ...others])];
  const latest = Math.max(0, ...calls.map(({ at }) => at));
  return {
    sessions: [...new Set(calls.filter(({ at }) => at === latest).map(sessionOf))],
    noticedAt,
    isUnknown: named.some((loss) => loss.calls.length === 0 && loss.removal.noticedAt >= latest),
  };
}

export function awaitsEvent(change: Case): boolean {
  return change.add.some(({ lacksEvent }) => lacksEvent);
}
