import { rulesOf } from '../../../core/model/known-rules.js';
import { count } from '../../../core/policy/checks/comparison.js';
import { DIRECTIONS, inDirection } from '../../../core/rules/rule.js';
import type { Group } from './groups.js';
import type { Prediction } from './prediction.js';
import { singleRuleType } from './replaces.js';

export function ownershipPredictions({ owners, undeclared, place }: Group): Prediction[] {
  return DIRECTIONS.flatMap((direction): Prediction[] => {
    const own = owners.filter((owner) => owner.direction === direction);
    // CloudFormation revokes only what a resource itself declared, so there the two forms live together.
    const inline = own.find(({ form, tool }) => form === 'inline' && tool !== 'cloudformation');
    const separate = own.filter(
      ({ form, change, after, doubts }) => form !== 'inline' && change !== 'delete' && after.length + doubts.length > 0,
    );
    if (inline && separate.length > 0) {
      const rules = separate.flatMap(({ after }) => rulesOf(after));
      const message = `The group has both inline ${direction} rules and separate rule resources, so one deploy revokes what another added.`;
      const fix = `Keep to one form: move the inline rules to ${singleRuleType(inline)} resources and import them, or move the separate ones inline.`;
      const places = [inline, ...separate].map((owner) => owner.place);
      return [{ finding: { check: 'ownership-conflict', direction, rules, message }, places, fix }];
    }
    const added = separate.find(({ change, tool }) => change === 'create' && tool === 'terraform');
    const others = inDirection(rulesOf(undeclared), direction);
    if (!added || others.length === 0 || added.place.file !== place.file) return [];
    const message = `The group has ${count(others, direction)} of no rule resource here. A plan does not show whether they come from a dynamic block.`;
    const fix = `If the group has a dynamic "${direction}" block, declare this rule there: otherwise the next apply revokes it.`;
    return [{ ...added.place, note: 'undeclared-rules', message, fix }];
  });
}
