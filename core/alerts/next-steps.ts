import { adviceSteps } from './advice.js';
import type { Alert, Step } from './alert.js';
import { cliLine, controlLines, isOfHub, statusOrder } from './commands.js';
import { digestSteps } from './digest-steps.js';
import { handBackSteps } from './hand-back.js';
import { operatorSteps, quarantineSteps } from './operator-steps.js';
import { acceptSteps, forceSteps, incidentRestore, restoreSteps, undoStep, undoSteps } from './restore-steps.js';
import { isStillBlocked } from './standing.js';
import { controlStep, signInNote, step } from './step.js';
import { troubleSteps } from './trouble-steps.js';

/** The most urgent first. */
export function nextSteps(alert: Alert): Step[] {
  const { outcome, digest, operator, findings, holds, changes, missing, extra } = alert;
  if (alert.test) return [];
  if (outcome === 'resolved') return endedSteps(alert);
  if (alert.trouble) return troubleSteps(alert);
  if (digest) return digestSteps(alert, digest);
  if (operator) return operatorSteps(alert, operator);
  if (holds.includes('quarantined') || findings.some(({ check }) => check === 'quarantine-broken')) {
    return quarantineSteps(alert);
  }
  if (alert.mayBeUnwanted) return unwantedSteps(alert);
  return findings.length > 0 || changes || missing || extra ? incidentSteps(alert) : blindSteps(alert);
}

/** Where to find what an alert had no room for. */
export function theRest(alert: Alert): Step {
  const { groupId, digest, snapshotBefore, snapshotAfter, snapshotKnownGood } = alert;
  const status = controlLines(alert, statusOrder(alert));
  if (digest && !isOfHub(alert))
    return step(
      `For every group:${signInNote(alert, 'The check and aws lines need')}`,
      cliLine(alert, ['check'], { live: true }),
      status,
    );
  if (!groupId) return step('For the present state:', status);
  const from = snapshotAfter ? snapshotBefore : (snapshotKnownGood ?? snapshotBefore);
  const range = { ...(from && { from }), ...(snapshotAfter && { to: snapshotAfter }) };
  return step('For every rule:', controlLines(alert, { action: 'diff', groupId, ...range }), status);
}

function incidentSteps(alert: Alert): Step[] {
  const when =
    alert.holds.includes('trusted-caller') && alert.state === 'closed'
      ? 'Nothing needs doing: the change is already accepted. Only if the trusted caller says that it was a mistake'
      : 'If this was not meant';
  const restore = restoreSteps(alert, when);
  const force = forceSteps(alert, incidentRestore(alert));
  const accept = acceptSteps(alert, 'If it was meant, accept it. That ends the incident and changes no rule.');
  const cause = adviceSteps(alert);
  // After a full restore, `force` only adds what the deploy meant to drop, which is the least urgent.
  return restore.length > 0
    ? [...restore, ...force, ...accept, ...cause, ...handBackSteps(alert), ...undoSteps(alert)]
    : [...cause, ...accept, ...handBackSteps(alert), ...undoSteps(alert), ...force];
}

function unwantedSteps(alert: Alert): Step[] {
  return [
    undoStep(alert, 'Ask the caller. If the restore was not wanted'),
    ...acceptSteps(alert, 'If it was wanted, accept the incident.'),
    ...adviceSteps(alert),
    ...handBackSteps(alert),
  ];
}

function endedSteps(alert: Alert): Step[] {
  const isBlocked = isStillBlocked(alert);
  if (alert.ending === 'deleted') {
    const text =
      "The group is gone, so nothing can be restored. If the traffic is needed, allow it in the group's successor.";
    return isBlocked ? [step(text)] : [];
  }
  if (!isBlocked && alert.ending !== 'expired') return [];
  const when = isBlocked ? 'This traffic is still blocked. If it is needed' : 'If the change was not meant';
  return [...restoreSteps(alert, when), ...forceSteps(alert, incidentRestore(alert))];
}

/** A message without findings says that the guardrail cannot see, or is not heard. */
function blindSteps(alert: Alert): Step[] {
  const status = (sentence: string): Step => controlStep(alert, sentence, statusOrder(alert));
  const check = status('Then check the status.');
  if (alert.outcome === 'failed') {
    const text =
      "If the object's format is newer, upgrade the guardrail. Otherwise put back its previous version (the bucket is versioned), or delete it to start afresh.";
    return [step(text), check];
  }
  if (alert.suspendedEmail) {
    const text =
      'In the SNS console, choose Request confirmation on that subscription, and follow the link in the e-mail. If it shows Deleted or is gone, take the address out of the settings and deploy, then put it back and deploy again.';
    return [step(text), check];
  }
  if (alert.groupId) return [status('See where the group stands.')];
  return [step('Start a trail that logs write events in this region, or deploy with createTrail: true.'), check];
}
