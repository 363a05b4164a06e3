import { distinct } from '../rules/diff.js';
import type { Rule } from '../rules/rule.js';
import type { Alert, Step } from './alert.js';
import { cliLine, isId } from './commands.js';
import { importIds } from './import-ids.js';
import { controlStep, revokeStep, signInNote, step } from './step.js';
import { toolName } from './story.js';

const MAX_IMPORT_LINES = 10;

/** How the tool that revoked the rules comes to own them again. EC2 gives a restored rule a new id. */
export function handBackSteps(alert: Alert): Step[] {
  const { groupId, caller, changes, findings, missing = [] } = alert;
  const refused = findings.flatMap(({ restoredAt, rules }) => (restoredAt ? rules : []));
  if (!alert.revokedByDeployTool && refused.length === 0) return [];
  const tool = caller?.tool ? toolName(caller.tool) : 'The deploy tool';
  const added = distinct([...(changes?.added ?? []), ...refused]);
  if (added.length === 0) {
    const text = `${tool} revoked these rules, and may not own any that you put back by hand. Fixing the code and applying again also brings them back.`;
    const isMeant =
      alert.holds.includes('trusted-caller') || (alert.holds.includes('superseded') && alert.state === 'closed');
    return missing.length > 0 && !isMeant ? [step(text)] : [];
  }
  const trouble =
    refused.length > 0
      ? `${tool} does not own the restored rules, so every apply will fail on them as duplicates.`
      : `${tool} may no longer own the restored rules, so its next apply may fail on them as duplicates. Fix the code.`;
  const isTerraform = caller?.tool === 'terraform' || caller?.tool === 'opentofu';
  return [
    ...(isTerraform ? terraformSteps(alert, trouble, added) : [otherToolStep(trouble)]),
    controlStep(alert, 'Or, instead of importing, have the tool add the rules itself. First pause the guardrail.', {
      action: 'pause',
      groupId,
      minutes: 30,
    }),
    revokeStep(
      alert,
      'Only after that pause, revoke the rules and apply again. Their traffic is blocked until the apply ends.',
      added,
    ),
  ];
}

/** No event says which kind of resource declared a rule, so each kind gets its step. */
function terraformSteps(alert: Alert, trouble: string, added: readonly Rule[]): Step[] {
  return [
    step(
      `${trouble} Save a new plan as plan.json. This line then writes the import blocks, and says what to run. Or follow the step for the way the code declares the rules.${signInNote(alert, 'The line needs')}`,
      cliLine(alert, ['imports'], { live: true }).map((line) => line.replace(' imports ', ' imports plan.json ')),
    ),
    inlineStep(alert),
    ruleListStep(alert, added),
    step(
      'aws_vpc_security_group_ingress_rule or _egress_rule: import each rule under its new id (listed below), then apply. Nothing is interrupted, unless the plan says "must be replaced".',
    ),
  ];
}

/** A failed update leaves its own descriptions in the state, and a refresh does not correct them. */
function inlineStep({ groupId, caller }: Alert): Step {
  const program = programOf(caller);
  return step(
    "Inline ingress or egress blocks: the state is wrong about the rules. Import the group afresh with both lines, with its address for ADDRESS, then apply. Nothing is interrupted, unless a rule's description differs from the restored one: that rule is revoked and added again, which blocks it for a moment.",
    isId(groupId) ? [`${program} state rm ADDRESS`, `${program} import ADDRESS ${groupId}`] : [],
  );
}

/** Any change to this resource's peers, even to their order, replaces it. An import alone would not stop that. */
function ruleListStep({ groupId, caller }: Alert, added: readonly Rule[]): Step {
  const ids = isId(groupId) ? importIds(groupId, added) : [];
  const shown = ids.filter((id) => id !== undefined).slice(0, MAX_IMPORT_LINES);
  const others = shown.length < ids.length ? ' The runbook shows how to write the ids not given here.' : '';
  return step(
    `aws_security_group_rule: make the resource list exactly the peers in the id below, in that order. Put new peers in a second resource. Import it, with its address for ADDRESS, then apply. Nothing is interrupted, unless the plan says "must be replaced": that apply would revoke the rules again.${others}`,
    shown.map((id) => `${programOf(caller)} import ADDRESS ${id}`),
  );
}

function programOf(caller: Alert['caller']): string {
  return caller?.tool === 'opentofu' ? 'tofu' : 'terraform';
}

function otherToolStep(trouble: string): Step {
  return step(
    `${trouble} If the tool keeps a state, import the rules into it (their new ids are listed below). Read its preview before you apply: a rule that it replaces is revoked again.`,
  );
}
