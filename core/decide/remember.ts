import { groupBy } from '../group-by.js';
import type { Removal } from '../model/known-rules.js';
import { rulesOf } from '../model/known-rules.js';
import { isControllerRule } from '../policy/checks/comparison.js';
import { isGraver } from '../policy/finding.js';
import type { HoldId } from '../policy/hold-reasons.js';
import { inListOrder } from '../policy/hold-reasons.js';
import { copyOf } from './checks/offences.js';
import { isLetGo, isSurelyIntended } from './evidence/evidence.js';
import type { Facts } from './facts.js';
import { isUnvouched } from './holds.js';
import type { KnownRules } from './known-good.js';
import type { Observation } from './observation.js';
import type { Plan } from './plan.js';

/** The rules as the record is to remember them after this plan. */
export function remembered(observation: Observation, facts: Facts, { evidence, verdicts }: Plan): KnownRules {
  const { record, present, journal, readiness, context } = observation;
  const verdictsOn = groupBy(verdicts, ({ gone }) => gone?.removal);
  const before = new Set(rulesOf(record.present).map(copyOf));
  const gained = new Set(
    present
      .filter(({ rule }) => !before.has(copyOf(rule)) && !isControllerRule(rule))
      .map(({ rule }) => rule.direction),
  );
  const removals = evidence.map((each): Removal => {
    const { rule, removal, intended, isClosedByTrusted } = each;
    const own = verdictsOn.get(removal) ?? [];
    const isNamed =
      own.some(({ ground }) => isGraver(ground, 'rule-removed')) || isGraver(removal.told, 'rule-removed');
    const isReplaced = gained.has(rule.direction) && !isNamed;
    // While the group is still changing, the rule may yet turn out to be part of a larger loss.
    const leaves =
      intended || (readiness !== 'overdue' && isClosedByTrusted) || (readiness === 'settled' && isReplaced);
    // These two also keep a rule out of an operator's restore, so they are noted even where no check names it.
    const lacksEvidence: HoldId[] = intended
      ? []
      : [
          ...(each.supersededBy ? ['superseded' as const] : []),
          ...(isUnvouched(each, facts) ? ['unvouched' as const] : []),
        ];
    const holds =
      own.length > 0 ? own.flatMap((verdict) => verdict.holds) : removal.keptOut.filter((hold) => hold !== 'unvouched');
    const waits = own.find(({ waitsUntil }) => waitsUntil)?.waitsUntil;
    return {
      ...removal,
      leavesAt: leaves ? Math.min(removal.leavesAt, intended ? removal.noticedAt : context.now) : removal.leavesAt,
      excused: !!intended || isClosedByTrusted || undefined,
      mayBeSuperseded: (each.askedAgain && each.lacksEvent) || undefined,
      standsForEdit: each.standsForEdit || undefined,
      dropped: each.isDropped || undefined,
      keptOut: inListOrder([...holds, ...lacksEvidence]),
      waitsUntil: waits ?? (readiness === 'failed-replace' && own.length === 0 ? removal.waitsUntil : undefined),
      keepsOpen: isSurelyIntended(each) || isClosedByTrusted || isLetGo(each, journal) ? undefined : removal.keepsOpen,
    };
  });
  return { present, removals };
}
