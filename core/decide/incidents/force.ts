import type { Skipped } from '../../alerts/alert.js';
import { incidentsOf, type Removal } from '../../model/known-rules.js';
import type { PrefixLists } from '../../policy/checks/open-to-world.js';
import { openToWorld } from '../../policy/checks/open-to-world.js';
import type { HoldId } from '../../policy/hold-reasons.js';
import type { Policy } from '../../policy/policy.js';
import { heldBack } from '../skipped.js';

/** The holds that also keep a rule out of an operator's restore, unless it is forced. */
const BINDING: readonly HoldId[] = ['superseded', 'earlier-change', 'unvouched'];

const LEFT_OUT = 'The deploy that failed did not ask for this rule again.';

const INTENDED_SINCE = 'A trusted caller has closed this rule, or its removal has turned out to be intended.';

/** A rule that an operator asks for, and what is known of why it went. */
export type Wanted = Pick<Removal, 'rule' | 'keptOut' | 'dropped' | 'excused' | 'mayBeSuperseded'>;

/** The rules that an operator's restore skips, because they may have been closed on purpose. */
export function needingForce(
  removals: readonly Wanted[],
  { checks }: Policy,
  lists?: PrefixLists,
  alsoBinding: readonly HoldId[] = [],
): Skipped[] {
  return removals.flatMap(({ rule, keptOut, dropped, excused, mayBeSuperseded }): Skipped | [] => {
    if (openToWorld([rule], checks['open-to-world'], lists).length > 0) return heldBack(rule, 'add', 'sensitive-rule');
    if (dropped) return { rule, change: 'add', cause: 'left-out', why: LEFT_OUT };
    if (excused) return { rule, change: 'add', cause: 'intended', why: INTENDED_SINCE };
    const hold =
      [...BINDING, ...alsoBinding].find((id) => keptOut.includes(id)) ?? (mayBeSuperseded && 'unknown-caller');
    return hold ? heldBack(rule, 'add', hold) : [];
  });
}

/** A removal as one incident sees it. What that incident is open for is its own change, whatever came later. */
export function asNamedBy(incidentId: string, removal: Removal): Removal {
  if (!incidentsOf(removal).includes(incidentId) || !removal.keepsOpen || removal.standsForEdit) return removal;
  return { ...removal, keptOut: whenNamed(removal.keptOut) };
}

/** The holds that are left on a rule once a request names the change that removed it. */
export function whenNamed(keptOut: readonly HoldId[]): HoldId[] {
  return keptOut.filter((hold) => hold !== 'earlier-change');
}
