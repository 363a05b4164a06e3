import { rulesOf } from '../../../core/model/known-rules.js';
import { count } from '../../../core/policy/checks/comparison.js';
import { lossFindings } from '../../../core/policy/rule-checks.js';
import type { CheckOptions } from '../../../core/policy/settings.js';
import { distinct, without } from '../../../core/rules/diff.js';
import { type Rule, ruleKey, ruleKeys } from '../../../core/rules/rule.js';
import { portsKey } from '../../../core/rules/traffic.js';
import { authorizedBy, droppedBy } from '../calls.js';
import type { Owner, Tool } from '../model.js';
import type { Group } from './groups.js';
import { carriedOver } from './groups.js';
import type { Prediction } from './prediction.js';

const FIX =
  'Declare the rules that are still needed. If they are meant to go, add an override with that reason to guardrail.yaml.';

const LIST_IT =
  'This resource revokes every rule that it does not list, also one that another resource declares. List that rule here.';

const KEEP_IT: Record<Tool, string> = {
  terraform:
    'Deleting this resource also revokes the rules that another one holds. Retire it with a removed block that has lifecycle { destroy = false }, which `sg-guardrail imports` writes.',
  pulumi: 'Deleting this resource also revokes the rules that another one holds. Set retainOnDelete on it first.',
  cloudformation:
    'Deleting this resource also revokes the rules that another one holds. Deploy it with DeletionPolicy: Retain first.',
};

/** The guard's loss checks, with the rules before the deploy as the known good. */
export function lossPredictions(group: Group, checks: CheckOptions): Prediction[] {
  const { owners, doubts, complete } = group;
  const carried = (rules: Rule[]): Rule[] => rules.map((rule) => carriedOver(rule, group.successors));
  const drops = owners
    .map((owner) => ({ owner, dropped: carried(droppedBy(owner)) }))
    .filter(({ dropped }) => dropped.length > 0);
  if (drops.length === 0) return [];
  const before = distinct(carried([...rulesOf(group.undeclared), ...owners.flatMap((owner) => owner.before)]));
  // EC2 has one copy of a rule, so a Revoke also takes it from a resource that the deploy leaves as it is.
  const after = [
    ...without(
      before,
      drops.flatMap(({ dropped }) => dropped),
    ),
    ...owners.flatMap(authorizedBy),
  ];
  const stillDeclared = ruleKeys(
    without(
      owners.flatMap((owner) => rulesOf(owner.after)),
      after,
    ),
  );
  const takings = drops
    .map(({ owner, dropped }) => ({ owner, taken: dropped.filter((rule) => stillDeclared.has(ruleKey(rule))) }))
    .filter(({ taken }) => taken.length > 0);
  const fixFor = ({ form, tool }: Owner): string => (form === 'list' || form === 'single' ? KEEP_IT[tool] : LIST_IT);

  const unsure = (direction: string): boolean =>
    doubts.some((doubt) => !doubt.invalid && (doubt.direction ?? direction) === direction);
  const findings = lossFindings(before, after, checks);
  const predictions = findings.flatMap((finding): Prediction[] => {
    const { check, direction, rules } = finding;
    const lost = ruleKeys(rules);
    const isLost = (rule: Rule): boolean => lost.has(ruleKey(rule));
    const places = drops.filter(({ dropped }) => dropped.some(isLost)).map(({ owner }) => owner.place);
    const taker = takings.find(({ taken }) => taken.some(isLost))?.owner;
    if (complete && !unsure(direction) && !mayBeRenamed(rules, owners.flatMap(authorizedBy), group))
      return [{ finding, places, fix: taker ? fixFor(taker) : FIX }];
    if (findings.find((each) => each.direction === direction)?.check !== check) return [];
    const why = complete
      ? 'what takes their place is not known'
      : "the input does not show the group's other rules. Pass the output of `aws ec2 describe-security-groups` as well";
    return [
      { ...(places[0] ?? group.place), finding, reason: `The group may lose ${count(rules, direction)}, but ${why}.` },
    ];
  });

  const named = ruleKeys(predictions.flatMap((each) => ('places' in each ? each.finding.rules : [])));
  const unnamed = takings.flatMap(({ owner, taken }): Prediction[] => {
    const { direction, place } = owner;
    const rules = taken.filter((rule) => !named.has(ruleKey(rule)));
    const message = `${count(rules, direction)} will be revoked, and the resource that stays will not add that again.`;
    return rules.length > 0
      ? [{ finding: { check: 'rule-removed', direction, rules, message }, places: [place], fix: fixFor(owner) }]
      : [];
  });
  return [...predictions, ...unnamed];
}

/** A peer that is looked up only at deploy time may be the very one that seems to go. */
function mayBeRenamed(lost: Rule[], added: Rule[], { isLookedUp }: Group): boolean {
  const keyOf = (rule: Rule): string => `${rule.peer.kind} ${portsKey(rule)}`;
  const share = (some: Rule[], others: Rule[]): boolean => {
    const keys = new Set(others.map(keyOf));
    return some.some((rule) => isLookedUp(rule.peer) && keys.has(keyOf(rule)));
  };
  return share(lost, added) || share(added, lost);
}
