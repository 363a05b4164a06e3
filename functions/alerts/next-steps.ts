import { isLoss } from '../policy/finding.js';
import type { Rule } from '../rules/rule.js';
import { advice } from './advice.js';
import type { Alert, Install, Step } from './alert.js';
import { cliLine, MAX_REVOKED_IDS, putBackLines, revokeLines } from './commands.js';
import { toolName } from './story.js';

/** The most urgent first. */
export function nextSteps(alert: Alert, install: Install): Step[] {
  if (alert.outcome === 'resolved') return [];
  if (alert.digest) return digestSteps(alert);
  if (alert.operator) return operatorSteps(alert, install);
  if (alert.findings.length === 0 && !alert.changes) return blindSteps(alert);
  const [repair, cause] = [repairSteps(alert, install), adviceSteps(alert)];
  // A loss is an outage. Anything else can wait until its cause is understood.
  const first = alert.findings.some(isLoss) ? [...repair, ...cause] : [...cause, ...repair];
  return [...first, ...handBackSteps(alert), ...undoSteps(alert)];
}

/** Where to find what an alert had no room for. */
export function theRest({ region, groupId, digest, snapshotBefore, snapshotAfter, snapshotKnownGood }: Alert): Step {
  const status = cliLine(region, ['status']);
  if (digest) return step('For every group:', cliLine(region, ['check'], { live: true }), status);
  if (!groupId) return step('For the present state:', status);
  const from = snapshotAfter ? snapshotBefore : (snapshotKnownGood ?? snapshotBefore);
  const range = { ...(from && { from }), ...(snapshotAfter && { to: snapshotAfter }) };
  return step('For every rule:', cliLine(region, ['diff', groupId], range), cliLine(region, ['status', groupId]));
}

function step(text: string, ...commands: string[][]): Step {
  return { text, commands: commands.flat() };
}

function repairSteps(alert: Alert, install: Install): Step[] {
  const { region, groupId, missing = [], extra = [], leftOut = [] } = alert;
  const accepted = alert.holds.includes('trusted-caller');
  const when = accepted ? 'Only if the trusted caller says that it was a mistake' : 'If this was not meant';
  const steps = accepted ? [step('Nothing needs doing: the change is already accepted.')] : [];
  if (missing.length > 0) {
    const lines = putBackLines(install, groupId, alert.snapshotKnownGood);
    const also = leftOut.length > 0 ? ' That also brings back what the deploy meant to drop.' : '';
    steps.push(
      lines.length > 0
        ? step(
            `${when}, put the missing rules back with either line (the first needs AWS CLI v2). It revokes nothing.${also}`,
            lines,
          )
        : step(`${when}, find a snapshot to restore:`, cliLine(region, ['history', groupId])),
    );
  }
  if (extra.length > 0) {
    steps.push(step(`${when}, revoke what was added${limitNote(extra)}:`, revokeLines(region, groupId, extra)));
  }
  if (steps.length === 0 || accepted) return steps;
  return [...steps, step('If it was meant, accept the group as it is:', cliLine(region, ['accept', groupId]))];
}

function adviceSteps(alert: Alert): Step[] {
  return advice(alert).map((sentence) => step(sentence));
}

/** EC2 gives a restored rule a new id, so the tool that revoked it no longer knows it. */
function handBackSteps(alert: Alert): Step[] {
  const { region, groupId, caller, changes, missing = [] } = alert;
  if (!alert.revokedByDeployTool) return [];
  const tool = caller?.tool ? toolName(caller.tool) : 'The deploy tool';
  const added = changes?.added ?? [];
  if (added.length === 0) {
    const text = `${tool} revoked these rules, and will not own any that you put back by hand. Fixing the code and applying again also brings them back.`;
    return missing.length > 0 && !alert.holds.includes('trusted-caller') ? [step(text)] : [];
  }
  // Only the one-rule resources are imported by rule id, and only they change without revoking a whole list.
  const isTerraform = caller?.tool === 'terraform' || caller?.tool === 'opentofu';
  const importAs = isTerraform ? ' as aws_vpc_security_group_ingress_rule or _egress_rule' : '';
  return [
    step(
      `${tool} no longer owns the restored rules, so its next apply may fail on them as duplicates. Fix the code, then import them under their new ids (listed below)${importAs}, which interrupts nothing.`,
    ),
    step(
      `Or, instead of importing: pause, revoke them${limitNote(added)} and apply again. Their traffic is blocked until the apply ends.`,
      cliLine(region, ['pause', groupId], { minutes: '30' }),
      revokeLines(region, groupId, added),
    ),
  ];
}

function limitNote(rules: readonly Rule[]): string {
  return rules.length > MAX_REVOKED_IDS ? ` (these lines cover the first ${MAX_REVOKED_IDS} of ${rules.length})` : '';
}

function undoSteps({ region, groupId, changes, snapshotBefore }: Alert): Step[] {
  if (!changes || changes.added.length + changes.revoked.length + changes.redescribed.length === 0) return [];
  const lines = cliLine(region, ['restore', groupId], { snapshot: snapshotBefore });
  return lines.length > 0 ? [step('Only if the restore was wrong, take the group back to just before it:', lines)] : [];
}

function operatorSteps(alert: Alert, install: Install): Step[] {
  const { region, groupId, operator, missing = [], snapshotBefore: snapshot } = alert;
  const group = groupId ? [groupId] : [];
  switch (operator?.action) {
    case 'pause':
      return [step('Alerts go on meanwhile. To end the pause early:', cliLine(region, ['resume', ...group]))];
    case 'resume':
      return [step('See what the pause left open:', cliLine(region, ['status', ...group]))];
    case 'accept':
      return [
        step(
          'If that was a mistake, restore the former known good:',
          cliLine(region, ['restore', groupId], { snapshot }),
        ),
      ];
    default: {
      const lines = missing.length > 0 ? putBackLines(install, groupId, alert.snapshotKnownGood) : [];
      const again =
        lines.length > 0
          ? [step('To try the missing rules again, use either line (the first needs AWS CLI v2):', lines)]
          : [];
      return [...adviceSteps(alert), ...again, ...undoSteps(alert)];
    }
  }
}

function digestSteps({ region, digest }: Alert): Step[] {
  const status = cliLine(region, ['status']);
  if (digest?.kind === 'breaker') {
    return [
      step('Find out what is changing so many groups, and stop it. These are open:', status),
      step(
        'If the changes were not meant, restore every group that has an open loss. It shows its plan and asks first.',
        cliLine(region, ['restore'], { 'all-open': true, 'keep-extra': true }),
      ),
    ];
  }
  if (digest?.groups.length === 0) return [];
  const check = cliLine(region, ['check'], { live: true });
  const review = step('What was already wrong is not alerted again. To list all of it, with how to fix it:', check);
  return digest?.groups.some(({ incidentId }) => incidentId)
    ? [step('Deal with the open incidents first:', status), review]
    : [review];
}

/** A message without findings says that the guardrail cannot see: a stored object is unreadable, or no trail logs. */
function blindSteps({ outcome, region, groupId }: Alert): Step[] {
  const status = step('Then check:', cliLine(region, groupId ? ['status', groupId] : ['status']));
  if (outcome === 'failed') {
    const text =
      "If the object's format is newer, upgrade the guardrail. Otherwise put back its previous version (the bucket is versioned), or delete it to start afresh.";
    return [step(text), status];
  }
  if (groupId) return [{ ...status, text: 'See where the group stands:' }];
  return [step('Start a trail that logs write events in this region, or deploy with createTrail: true.'), status];
}
