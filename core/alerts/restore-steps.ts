import { counted } from '../counted.js';
import { without } from '../rules/diff.js';
import type { Rule } from '../rules/rule.js';
import type { Alert, Step } from './alert.js';
import type { Order } from './commands.js';
import { controlStep, ifRunnable, step, UNASKED } from './step.js';

export function incidentRestore({ incidentId }: Alert): Order {
  return { action: 'restore', incidentId };
}

/** The missing rules that a restore adds without `force`. */
export function restorable({ missing = [], needsForce = [] }: Alert): Rule[] {
  return without(
    missing,
    needsForce.map(({ rule }) => rule),
  );
}

/** The one order that undoes the incident, unless it would do nothing. `when` starts the sentence: `If it is needed`. */
export function restoreSteps(alert: Alert, when: string): Step[] {
  const { missing = [], extra = [] } = alert;
  const adds = restorable(alert).length;
  const does = [
    adds > 0 && `puts back ${counted(adds, 'missing rule')}`,
    extra.length > 0 && `revokes ${counted(extra.length, 'added rule')}`,
  ].filter(Boolean);
  if (does.length > 0) {
    const text = `${when}, restore. That ${does.join(' and ')}, and touches nothing else.`;
    return [controlStep(alert, text, incidentRestore(alert))];
  }
  const ask = `${when}, find out why. What is missing may have been closed on purpose, so a restore skips it.`;
  return missing.length > 0 ? [step(ask)] : [];
}

export function forceSteps(alert: Alert, restore: Order): Step[] {
  const { needsForce = [] } = alert;
  if (needsForce.length === 0) return [];
  const blocked = `The traffic of ${counted(needsForce.length, 'rule')}, marked "needs force" below, stays blocked unless you force the restore.`;
  const warning = 'Warning: that reopens what someone may have closed on purpose, so check each rule.';
  return [controlStep(alert, `${blocked} ${warning} ${UNASKED}`, { ...restore, force: true })];
}

export function undoStep(alert: Alert, when: string): Step {
  const text = `${when}, undo it. Newer changes to the group stay.`;
  return controlStep(alert, text, { ...incidentRestore(alert), undo: true });
}

/** The undo, if the alert tells of a restore that changed something. */
export function undoSteps(alert: Alert): Step[] {
  const { changes } = alert;
  if (!changes || changes.added.length + changes.revoked.length + changes.redescribed.length === 0) return [];
  return ifRunnable(undoStep(alert, 'Only if the restore was wrong'));
}

export function acceptSteps(alert: Alert, sentence: string): Step[] {
  const { state, incidentId } = alert;
  return state === 'open' ? [controlStep(alert, sentence, { action: 'accept', incidentId })] : [];
}
