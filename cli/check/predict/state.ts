import { rulesOf } from '../../../core/model/known-rules.js';
import { ignoredPorts } from '../../../core/policy/checks/ignored-ports.js';
import { openToWorld, type PrefixLists, sensitiveLists } from '../../../core/policy/checks/open-to-world.js';
import type { CheckId, Finding } from '../../../core/policy/finding.js';
import { STATE_CHECKS } from '../../../core/policy/rule-checks.js';
import type { CheckOptions } from '../../../core/policy/settings.js';
import { ruleKey } from '../../../core/rules/rule.js';
import { ruleText } from '../../../core/rules/rule-text.js';
import type { Allowance } from '../allowance.js';
import { ALWAYS, canHold, NEVER } from '../condition.js';
import type { Declared } from '../model.js';
import { clashes, missingTwins } from './conditional.js';
import { type Group, mayBeIpv6 } from './groups.js';
import type { Predicted, Prediction } from './prediction.js';

const CHECK_FIXES: Partial<Record<CheckId, string>> = {
  'open-to-world': 'Narrow the range to the addresses that need it, or name a group instead.',
  'duplicate-peer': 'Remove the narrower rule, or change the ports so that they do not overlap.',
  'ignored-ports': 'Use tcp or udp to limit the ports. If all are meant, leave the ports out or give 0 and 0.',
};

const FIXES = {
  any: 'Change the rule, or add an override with a reason to guardrail.yaml.',
  repeat: 'Declare it once. Check the group after the deploy: removing one copy can revoke the rule for both.',
  exists:
    'Import the existing rule into this resource, or leave it out of the code. For Terraform, `sg-guardrail imports` writes the blocks.',
  vpc: 'Pass the output of `aws ec2 describe-vpcs` as well, or set checks.ipv6-twin.when to always.',
};

/** Gives a finding the places that declare its rules, the last first. */
type Placer = (finding: Finding, fix?: string) => Predicted;

type Comparing = (group: Group, placed: Placer, allowance: Allowance, checks: CheckOptions) => Prediction[];

/** A check that compares rules with each other has to know which of them can exist together. */
const COMPARING: Partial<Record<CheckId, Comparing>> = {
  'duplicate-peer': duplicates,
  'ipv6-twin': twins,
};

/** What is wrong with the group once the input is deployed. */
export function statePredictions(group: Group, checks: CheckOptions, allowance: Allowance): Prediction[] {
  const order = new Map(group.rules.map((declared, at) => [declared.rule, at]));
  const placed: Placer = (finding, fix = CHECK_FIXES[finding.check] ?? FIXES.any) => {
    const positions = finding.rules.map((rule) => order.get(rule) ?? -1).sort((a, b) => b - a);
    const declared = positions.flatMap((at): Declared | [] => group.rules[at] ?? []);
    return { finding, places: declared.map(({ place }) => place), declared, fix };
  };
  const dualStack = canHold(allowance, group.dualStack ?? NEVER);
  const lists = { get: (id: string): string[] | undefined => group.prefixLists.get(id)?.ranges };
  return [
    ...STATE_CHECKS.flatMap(
      ({ id, run }) =>
        COMPARING[id]?.(group, placed, allowance, checks) ??
        run(rulesOf(group.rules), checks, dualStack, lists).map((finding) => placed(finding)),
    ),
    ...unreadLists(group, checks, lists),
    ...group.rules.flatMap(({ rule, askedPorts }) => (askedPorts ? placed(ignoredPorts(rule, askedPorts)) : [])),
  ];
}

function unreadLists(
  { rules, prefixLists }: Group,
  { 'open-to-world': options }: CheckOptions,
  lists: PrefixLists,
): Prediction[] {
  const reason =
    'It opens a sensitive port to a prefix list, and the input does not show all that the list holds. --live reads it.';
  return rules.flatMap(({ rule, place }): Prediction[] => {
    const isUnread = sensitiveLists([rule], options).some((id) => !prefixLists.get(id)?.isWhole);
    return isUnread && openToWorld([rule], options, lists).length === 0
      ? [{ ...place, finding: { check: 'open-to-world' }, reason }]
      : [];
  });
}

function duplicates(group: Group, placed: Placer, allowance: Allowance): Prediction[] {
  const undeclared = new Set(group.undeclared);
  const toDeploy = new Set(group.owners.flatMap(({ change, place }) => (change === 'none' ? [] : place)));
  return clashes(group.rules, allowance).map((finding) => {
    if (new Set(finding.rules.map(ruleKey)).size > 1) return placed(finding);
    const repeat = placed(finding, FIXES.repeat);
    const failsDeploy = repeat.places.some((place) => toDeploy.has(place));
    const existing = repeat.declared?.find((each) => undeclared.has(each));
    if (!existing) return { ...repeat, failsDeploy };
    const message = `${ruleText(existing.rule)} is already in the group, so EC2 will reject it.`;
    return { ...placed({ ...finding, message }, FIXES.exists), failsDeploy };
  });
}

function twins(
  group: Group,
  placed: Placer,
  allowance: Allowance,
  { 'ipv6-twin': options }: CheckOptions,
): Prediction[] {
  const dualStack = options.when === 'always' ? ALWAYS : group.dualStack;
  const findings = missingTwins(group.rules, options, dualStack ?? (group.complete ? ALWAYS : NEVER), allowance);
  if (!dualStack) {
    if (findings.length === 0 || !group.info.vpcId || options.action === 'off') return [];
    const message = 'ipv6-twin was not checked where the input does not say whether the VPC has an IPv6 range.';
    return [{ ...group.place, note: 'vpc-unknown', message, fix: FIXES.vpc }];
  }
  const unsure = new Set(group.doubts.filter(mayBeIpv6).map(({ direction }) => direction));
  return findings.map((finding) => {
    const { direction, missing = [] } = finding;
    const found = placed(finding, `Add a rule for ${missing.map(ruleText).join()}.`);
    if (group.complete && !unsure.has(direction) && !unsure.has(undefined) && !group.mayGainIpv6(direction))
      return found;
    const reason = "It may lack an IPv6 twin: the input does not show all of the group's rules.";
    return { ...(found.places[0] ?? group.place), finding, reason };
  });
}
