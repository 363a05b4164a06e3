import { groupBy } from '../../../core/group-by.js';
import { rulesOf } from '../../../core/model/known-rules.js';
import { duplicatePeer } from '../../../core/policy/checks/duplicate-peer.js';
import { ipv6Twin } from '../../../core/policy/checks/ipv6-twin.js';
import type { Finding } from '../../../core/policy/finding.js';
import type { CheckOptions } from '../../../core/policy/settings.js';
import { distinct } from '../../../core/rules/diff.js';
import { peerKey, type Rule, ruleKey } from '../../../core/rules/rule.js';
import type { Allowance } from '../allowance.js';
import { ALWAYS, anyOf, type Condition, canHold } from '../condition.js';
import type { Declared } from '../model.js';

// The two checks that compare rules with each other, run on the rules that can exist together.

/** The rules under one condition. Outside templates, that is all of them. */
export interface Layer {
  holds: Condition;
  rules: Rule[];
}

const STEPS_PER_RULE = 30;

export function layersOf(declared: Declared[]): Layer[] {
  const layers = [...groupBy(declared, ({ when }) => when?.label).values()];
  return layers.map((same) => ({ holds: same[0]?.when?.holds ?? ALWAYS, rules: rulesOf(same) }));
}

/** Every layer is compared with every other, so each comparison is paid for. */
function together(allowance: Allowance, ...lists: Rule[][]): Rule[] {
  const rules = lists.flat();
  allowance.spend('steps', rules.length * STEPS_PER_RULE);
  return rules;
}

/** Filtering `duplicatePeer` of all rules would not do: it pairs a rule with one other, perhaps an impossible one. */
export function clashes(declared: Declared[], allowance: Allowance): Finding[] {
  const byPeer = groupBy(declared, ({ rule }) => `${rule.direction} ${peerKey(rule.peer)}`);
  return [...byPeer.values()].flatMap((samePeer) => {
    if (samePeer.length === 1) return [];
    const layers = layersOf(samePeer);
    const found = layers.flatMap((one, at) => [
      ...overlaps(one.rules),
      ...layers
        .slice(0, at)
        .flatMap((other) =>
          canHold(allowance, one.holds, other.holds) ? overlaps(together(allowance, other.rules, one.rules)) : [],
        ),
    ]);
    return [...groupBy(found, ({ rules }) => rules[1]).values()].flatMap(
      (same) => same.find(isRepeat) ?? same.slice(0, 1),
    );
  });
}

function isRepeat({ rules }: Finding): boolean {
  return distinct(rules).length === 1;
}

/** A repeat fails the deploy and an overlap does not, so a wider rule must not hide one. */
function overlaps(rules: Rule[]): Finding[] {
  const copies = [...groupBy(rules, ruleKey).values()];
  return [
    ...copies.flatMap((same) => duplicatePeer(same)),
    ...duplicatePeer(copies.flatMap((same) => same.slice(0, 1))),
  ];
}

/** The IPv4 rules that, for some choice of parameters, are in a dual-stack VPC without their twin. */
export function missingTwins(
  declared: Declared[],
  options: CheckOptions['ipv6-twin'],
  dualStack: Condition,
  allowance: Allowance,
): Finding[] {
  const layers = (kind: string): Layer[] => layersOf(declared.filter(({ rule }) => rule.peer.kind === kind));
  const ipv6 = layers('ipv6');
  return layers('ipv4').flatMap(({ holds, rules }) => {
    const canLack = (twins: Layer[]): boolean =>
      canHold(allowance, holds, dualStack, { not: anyOf(twins.map((twin) => twin.holds)) });
    if (!canLack([])) return [];
    const optional = ipv6.filter((layer) => canLack([layer]));
    const certain = ipv6.filter((layer) => !optional.includes(layer)).flatMap((layer) => layer.rules);
    return ipv6Twin(together(allowance, rules, certain), options, true).filter((finding) =>
      canLack(
        optional.filter(
          (layer) => ipv6Twin(together(allowance, finding.rules, certain, layer.rules), options, true).length === 0,
        ),
      ),
    );
  });
}
