import { adviceSteps } from './advice.js';
import type { Alert, Operator, Step } from './alert.js';
import { type Order, statusOrder } from './commands.js';
import { forceSteps, restorable, undoSteps } from './restore-steps.js';
import { controlStep, ifRunnable, revokeStep, UNASKED } from './step.js';

/** What may follow an operator's request. */
export function operatorSteps(alert: Alert, operator: Operator): Step[] {
  const { groupId } = alert;
  switch (operator.action) {
    case 'pause': {
      const resume: Order = { action: 'resume', ...(groupId && { groupId }) };
      return [controlStep(alert, 'Alerts go on meanwhile. You can end the pause early.', resume)];
    }
    case 'resume':
      return [controlStep(alert, 'See what the pause left open.', statusOrder(alert))];
    case 'deploy':
      return [controlStep(alert, 'See that the guardrail is working.', statusOrder(alert))];
    case 'accept':
      return operator.incidentId
        ? [controlStep(alert, 'If that was a mistake, restore the incident.', restoreAskedFor(alert, operator))]
        : goBackSteps(alert, 'If that was a mistake, restore the former known good.');
    case 'quarantine':
      return quarantineSteps(alert);
    case 'release':
      return goBackSteps(
        alert,
        'The release changed no rule. To get the rules back, make the group as it was before its quarantine. That includes any rule that an intruder had added.',
      );
    case 'restore':
      return [
        ...retrySteps(alert, operator),
        ...adviceSteps(alert),
        ...forceSteps(alert, restoreAskedFor(alert, operator)),
        ...undoSteps(alert),
      ];
  }
}

/** A quarantine refuses every restore, so rules go by hand. */
export function quarantineSteps(alert: Alert): Step[] {
  const { groupId, extra = [], changes } = alert;
  const unrevoked = (changes?.skipped ?? []).filter(({ change }) => change === 'revoke').map(({ rule }) => rule);
  const rules = [...extra, ...unrevoked];
  const revoke = 'Revoke the rules that break the quarantine. A restore is refused while it stands.';
  return [
    ...(rules.length > 0 ? [revokeStep(alert, revoke, rules)] : []),
    controlStep(alert, 'Once the quarantine is no longer needed, release the group. That changes no rule.', {
      action: 'release',
      groupId,
    }),
  ];
}

/** A restore of a group may end its incidents, and then only the announcement remembers what it skipped. */
function restoreAskedFor(alert: Alert, { incidentId = alert.incidentId, undo }: Operator): Order {
  return { action: 'restore', incidentId, ...(undo && { undo }) };
}

function retrySteps(alert: Alert, operator: Operator): Step[] {
  const { groupId, snapshotKnownGood: snapshot, needsForce = [] } = alert;
  if (restorable(alert).length === 0) return [];
  // The request may have named a snapshot. But the restore of a snapshot skips nothing, as if it were forced.
  const isPinned = snapshot && !operator.incidentId && needsForce.length === 0;
  const order: Order = isPinned
    ? { action: 'restore', groupId, snapshot, keepExtra: true }
    : restoreAskedFor(alert, operator);
  return [controlStep(alert, 'Once the cause is cleared, try the missing rules again.', order)];
}

function goBackSteps(alert: Alert, sentences: string): Step[] {
  const { groupId, snapshotBefore: snapshot } = alert;
  return ifRunnable(controlStep(alert, `${sentences} ${UNASKED}`, { action: 'restore', groupId, snapshot }));
}
