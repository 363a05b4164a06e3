import { rulesOf } from '../../../core/model/known-rules.js';
import { count } from '../../../core/policy/checks/comparison.js';
import { lossFindings } from '../../../core/policy/rule-checks.js';
import type { CheckOptions } from '../../../core/policy/settings.js';
import { distinct, without } from '../../../core/rules/diff.js';
import { type Rule, ruleKey, ruleKeys } from '../../../core/rules/rule.js';
import { authorizedBy, droppedBy } from '../calls.js';
import type { Owner, Tool } from '../model.js';
import type { Group } from './groups.js';
import type { Prediction } from './prediction.js';

const FIX =
  'Declare the rules that are still needed. If they are meant to go, add an override with that reason to guardrail.yaml.';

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
  const carried = (rules: Rule[]): Rule[] => rules.map((rule) => carriedOver(rule, group));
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
  // What an inline list takes from a rule resource is an `ownership-conflict`.
  const takings = drops
    .map(({ owner, dropped }) => ({ owner, taken: dropped.filter((rule) => stillDeclared.has(ruleKey(rule))) }))
    .filter(({ owner, taken }) => owner.form !== 'inline' && taken.length > 0);
  const fixFor = ({ form, tool }: Owner): string => (form === 'purge' ? FIX : KEEP_IT[tool]);

  const unsure = (direction: string): boolean =>
    doubts.some((doubt) => !doubt.invalid && (doubt.direction ?? direction) === direction);
  const findings = lossFindings(before, after, checks);
  const predictions = findings.flatMap((finding): Prediction[] => {
    const { check, direction, rules } = finding;
    const lost = ruleKeys(rules);
    const isLost = (rule: Rule): boolean => lost.has(ruleKey(rule));
    const places = drops.filter(({ dropped }) => dropped.some(isLost)).map(({ owner }) => owner.place);
    const taker = takings.find(({ taken }) => taken.some(isLost))?.owner;
    if (complete && !unsure(direction)) return [{ finding, places, fix: taker ? fixFor(taker) : FIX }];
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

/** A rule for a group that is replaced is the same rule as the one for its successor. */
function carriedOver(rule: Rule, { successors }: Group): Rule {
  const id = rule.peer.kind === 'group' && successors.get(rule.peer.id);
  return id ? { ...rule, peer: { kind: 'group', id } } : rule;
}
