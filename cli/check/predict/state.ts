import { ignoredPorts } from '../../../functions/policy/checks/ignored-ports.js';
import { openToWorld } from '../../../functions/policy/checks/open-to-world.js';
import type { Finding } from '../../../functions/policy/finding.js';

import type { CheckOptions } from '../../../functions/policy/settings.js';
import { ruleKey } from '../../../functions/rules/rule.js';
import { ruleText } from '../../../functions/rules/rule-text.js';
import { ALWAYS, NEVER } from '../condition.js';
import type { Declared } from '../model.js';
import { clashes, missingTwins } from './conditional.js';
import { type Group, mayBeIpv6, rulesOf } from './groups.js';
import type { Predicted, Prediction } from './prediction.js';

const FIXES = {
  world: 'Narrow the range to the addresses that need it, or name a group or prefix list instead.',
  overlap: 'Remove the narrower rule, or change the ports so that they do not overlap.',
  repeat: 'Declare it once. Check the group after the deploy: removing one copy can revoke the rule for both.',
  exists: 'Import the existing rule into this resource, or leave it out of the code.',
  ports: 'Use tcp or udp to limit the ports. If all are meant, leave the ports out or give 0 and 0.',
  vpc: 'Pass the output of `aws ec2 describe-vpcs` as well, or set checks.ipv6-twin.when to always.',
};

/** What is wrong with the group once the input is deployed. */
export function statePredictions(group: Group, checks: CheckOptions): Prediction[] {
  const order = new Map(group.rules.map((declared, at) => [declared.rule, at]));
  const undeclared = new Set(group.undeclared);
  const placed = (finding: Finding, fix: string): Predicted => {
    const positions = finding.rules.map((rule) => order.get(rule) ?? -1).sort((a, b) => b - a);
    const declared = positions.flatMap((at): Declared | [] => group.rules[at] ?? []);
    return { finding, places: declared.map(({ place }) => place), declared, fix };
  };

  const duplicate = (finding: Finding): Predicted => {
    if (new Set(finding.rules.map(ruleKey)).size > 1) return placed(finding, FIXES.overlap);
    const repeat = placed(finding, FIXES.repeat);
    const existing = repeat.declared?.find((each) => undeclared.has(each));
    if (!existing) return repeat;
    const message = `${ruleText(existing.rule)} is already in the group, so EC2 will reject it.`;
    return placed({ ...finding, message }, FIXES.exists);
  };

  const dualStack = checks['ipv6-twin'].when === 'always' ? ALWAYS : group.dualStack;
  const twins = missingTwins(group.rules, checks['ipv6-twin'], dualStack ?? (group.complete ? ALWAYS : NEVER));
  const unsure = new Set(group.doubts.filter(mayBeIpv6).map(({ direction }) => direction));
  const twin = (finding: Finding): Prediction => {
    const { direction, missing = [] } = finding;
    const found = placed(finding, `Add a rule for ${missing.map(ruleText).join()}.`);
    if (group.complete && !unsure.has(direction) && !unsure.has(undefined) && !group.mayGainIpv6(direction))
      return found;
    const reason = "It may lack an IPv6 twin: the input does not show all of the group's rules.";
    return { ...(found.places[0] ?? group.place), finding, reason };
  };
  const message = 'ipv6-twin was not checked where the input does not say whether the VPC has an IPv6 range.';
  const vpcUnknown = twins.length > 0 && group.info.vpcId && checks['ipv6-twin'].action !== 'off';

  return [
    ...openToWorld(rulesOf(group.rules), checks['open-to-world']).map((finding) => placed(finding, FIXES.world)),
    ...clashes(group.rules).map(duplicate),
    ...(dualStack ? twins.map(twin) : []),
    ...(!dualStack && vpcUnknown ? [{ ...group.place, note: 'vpc-unknown' as const, message, fix: FIXES.vpc }] : []),
    ...group.rules.flatMap(({ rule, askedPorts }) =>
      askedPorts ? placed(ignoredPorts(rule, askedPorts), FIXES.ports) : [],
    ),
  ];
}
