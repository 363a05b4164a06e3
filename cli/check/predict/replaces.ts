import { toolName } from '../../../core/alerts/story.js';
import { groupBy } from '../../../core/group-by.js';
import { rulesOf } from '../../../core/model/known-rules.js';
import { count } from '../../../core/policy/checks/comparison.js';
import type { Finding } from '../../../core/policy/finding.js';
import { among, distinct, without } from '../../../core/rules/diff.js';
import { inDirection, type Rule, ruleKey } from '../../../core/rules/rule.js';
import { ruleText } from '../../../core/rules/rule-text.js';
import { authorizedBy, droppedBy, revokedBy, revokesFirst } from '../calls.js';
import type { Declared, Owner, Tool } from '../model.js';
import type { Group } from './groups.js';
import { faultsOf } from './invalid-rules.js';
import type { Prediction } from './prediction.js';

// What the order of a deploy's calls does to a group, which its end state does not show.

/** `overQuota` has the resources whose Authorize takes the group past its quota. */
export function replacePredictions(group: Group, overQuota: Set<Owner>): Prediction[] {
  const { owners, rules } = group;
  const copies = groupBy(rules, ({ rule }) => ruleKey(rule));
  const releasing = owners.filter(({ form }) => form !== 'purge');
  const released = new Map(releasing.flatMap((owner) => droppedBy(owner).map((rule) => [ruleKey(rule), owner])));
  return [
    ...displacing(group),
    ...owners.flatMap((owner) => [
      ...(revokesFirst(owner) ? revokingFirst(owner, rejectionOf(owner, copies, overQuota)) : []),
      ...(owner.change === 'create-then-delete' ? authorizingFirst(owner) : []),
      ...takingOver(owner, released),
    ]),
  ];
}

/** The resource type that has one peer, and is changed in place. */
export function singleRuleType({ tool, direction }: Owner): string {
  if (tool === 'terraform') return `aws_vpc_security_group_${direction}_rule`;
  return `aws.vpc.SecurityGroup${direction === 'ingress' ? 'Ingress' : 'Egress'}Rule`;
}

function displacing({ displaced: rules, place }: Group): Prediction[] {
  const [first] = rules;
  if (!first) return [];
  const message = `The group is deleted before its successor exists. Whatever uses it loses ${count(rules)}, and makes the Delete fail.`;
  const fix =
    'Undo the change that replaces it, or have the new group created first: with create_before_destroy and name_prefix, or in Pulumi without deleteBeforeReplace.';
  const direction = inDirection(rules, 'ingress').length > 0 ? 'ingress' : first.direction;
  return [{ finding: { check: 'group-replaced', direction, rules, message }, places: [place], fix, failsDeploy: true }];
}

interface Rejection {
  cause: string;
  fix: string;
}

function rejectionOf(owner: Owner, copies: Map<string, Declared[]>, overQuota: Set<Owner>): Rejection | undefined {
  // Inline rules are a set, in which only another description makes a second entry.
  const isSecond = (rule: Rule, copy: Declared): boolean =>
    owner.form === 'inline'
      ? copy.place === owner.place && copy.rule.description !== rule.description
      : copy.rule !== rule;
  const repeated = authorizedBy(owner).find((rule) => copies.get(ruleKey(rule))?.some((copy) => isSecond(rule, copy)));
  if (repeated) return { cause: `${ruleText(repeated)} is a duplicate`, fix: 'Remove the duplicate' };
  if (faultsOf(owner).length > 0) return { cause: 'one of the new rules is not valid', fix: 'Correct that rule' };
  return overQuota.has(owner) ? { cause: 'the group would pass its quota', fix: 'Make room in the group' } : undefined;
}

function revokingFirst(owner: Owner, rejection: Rejection | undefined): Prediction[] {
  const { place, direction, form } = owner;
  const [rules, asked] = [revokedBy(owner), distinct(authorizedBy(owner))];
  if (rules.length > 0 && rejection) {
    const message = `${count(rules, direction)} will be revoked, and the Authorize that follows will be rejected: ${rejection.cause}.`;
    const finding: Finding = { check: 'failed-replace', direction, rules, missing: without(asked, rules), message };
    return [{ finding, places: [place], fix: `${rejection.fix} before you deploy.` }];
  }
  const kept = among(rules, asked);
  if (kept.length === 0) return [];
  const message = `The replace interrupts ${count(kept, direction)} that it does not change: it revokes before it authorizes.`;
  const fix =
    form === 'single' ? 'Deploy it when a short gap does no harm.' : `Use one ${singleRuleType(owner)} for each peer.`;
  return [{ ...place, note: 'interruption', message, fix }];
}

function authorizingFirst(owner: Owner): Prediction[] {
  const { place, direction, before, after, tool } = owner;
  const rules = distinct(among(rulesOf(after), before));
  if (rules.length === 0) return [];
  const message = `The replacement is created while the old resource still holds ${count(rules, direction)} of its own, so EC2 will reject it.`;
  const setting = tool === 'terraform' ? 'turn create_before_destroy off' : 'set deleteBeforeReplace';
  const fix = `Use one ${singleRuleType(owner)} for each peer, or ${setting}.`;
  return [{ finding: { check: 'duplicate-peer', direction, rules, message }, places: [place], fix, failsDeploy: true }];
}

/** A rule passes from one resource to another: after a rename, or when the items of a `count` shift. */
function takingOver(owner: Owner, released: Map<string, Owner>): Prediction[] {
  const { place, direction, before, after } = owner;
  const taken = distinct(without(rulesOf(after), before)).filter((rule) => released.has(ruleKey(rule)));
  return [...groupBy(taken, (rule) => released.get(ruleKey(rule)))].flatMap(([from, rules]): Prediction[] => {
    if (!from) return [];
    const deletesLast = from.change === 'delete' && DELETES_LAST[from.tool];
    if (deletesLast) {
      const message = `${toolName(from.tool)} deletes last, so another resource still holds ${count(rules, direction)} of this one, and EC2 will reject it.`;
      const finding: Finding = { check: 'duplicate-peer', direction, rules, message };
      return [{ finding, places: [place, from.place], fix: deletesLast, failsDeploy: true }];
    }
    const message = `It takes over ${count(rules, direction)} from ${from.place.address}. Traffic is interrupted, and if the Authorize comes before the Revoke, it is rejected and the rule is lost.`;
    return [{ ...place, note: 'handover', message, fix: handoverFix(from, owner) }];
  });
}

const DELETES_LAST: Partial<Record<Tool, string>> = {
  pulumi: 'Give this resource an alias of the old one, or delete the old one in an update of its own.',
  cloudformation: 'Keep the old logical id, or delete the old resource in an update of its own.',
};

function handoverFix(from: Owner, to: Owner): string {
  if (from.tool === 'cloudformation') return 'Leave the rule in the resource that has it, or move it in two updates.';
  if (from.tool === 'pulumi') return 'Name each resource after its peer, or use an alias.';
  // The provider refuses a moved block between two types.
  if (from.form === to.form && from.form !== 'inline') return 'Use a moved block, and for_each in place of count.';
  return from.form === 'inline'
    ? 'Move all inline rules of this direction at once: with none left in the code, Terraform revokes none. Then import them, with the blocks that `sg-guardrail imports` writes.'
    : 'Import the rule into this resource, and retire the old one with a removed block that has lifecycle { destroy = false }. `sg-guardrail imports` writes both.';
}
