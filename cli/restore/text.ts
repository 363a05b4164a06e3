import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import { INCIDENT_ID } from '../../core/incident-id.js';
import type { Diff } from '../../core/rules/diff.js';
import { ruleKey, ruleKeys } from '../../core/rules/rule.js';
import type { GroupRestore, RestoreOfMany } from '../../functions/control/answers.js';
import { inFlags } from '../control.js';
import { type Session, whereText } from '../session.js';
import type { Colours } from '../terminal.js';
import { accessText, diffLines, groupText, skippedLines } from '../text/rules.js';
import { stateText } from '../text/states.js';
import type { RestoreRequest } from './requests.js';

/** Whether an operator still has something to do or decide. In a plan, the incident to be undone is open anyway. */
export function leavesWork({ outcome, needsForce = [], stillOpen = [] }: GroupRestore): boolean {
  if (needsForce.length > 0) return true;
  if (outcome === 'dry-run') return false;
  return stillOpen.length > 0 || (outcome !== 'restored' && outcome !== 'no-change');
}

export function planLines(session: Session, request: RestoreRequest, plans: RestoreOfMany, colours: Colours): string[] {
  const total = (kind: keyof Diff): number =>
    plans.results.reduce((sum, { plan }) => sum + (plan?.[kind].length ?? 0), 0);
  const counts = `${total('added')} to add, ${total('removed')} to revoke, ${total('redescribed')} to redescribe`;
  const warnings = [
    total('removed') > 0 &&
      `this revokes ${counted(total('removed'), 'rule')}, which can cut traffic off.${request.undo ? '' : ' --keep-extra only adds.'}`,
    request.force && total('added') > 0 && '--force also adds rules that may have been closed on purpose.',
  ];
  return [
    ...plans.results.flatMap((result) => [...groupPlanLines(session, request, result, colours), '']),
    ...remainingLines(plans),
    `Plan for ${whereText(session)}: ${counts}.`,
    ...warnings.flatMap((warning) => (warning ? [colours.bold(colours.red(`WARNING: ${warning}`))] : [])),
  ];
}

function groupPlanLines(session: Session, request: RestoreRequest, result: GroupRestore, colours: Colours): string[] {
  if (result.outcome !== 'dry-run' || !result.plan) return resultLines(session, request, result, colours);
  const { target = 'known-good' } = result;
  const ofIncident = request.undo ? `undo the restore of ${target}` : `undo incident ${target}`;
  return [
    `${colours.bold(groupText(result))}: ${INCIDENT_ID.test(target) ? ofIncident : `back to ${stateText(target)}`}`,
    ...diffLines(result.plan, colours),
    ...messageLines(result),
    ...forceLines(session, result, colours),
  ];
}

export function outcomeLines(
  session: Session,
  request: RestoreRequest,
  many: RestoreOfMany,
  colours: Colours,
): string[] {
  return [...many.results.flatMap((result) => resultLines(session, request, result, colours)), ...remainingLines(many)];
}

function resultLines(session: Session, request: RestoreRequest, result: GroupRestore, colours: Colours): string[] {
  const { commandLine } = session;
  const { groupId, outcome, changes, incidentId, needsForce = [], stillOpen = [], latestDifferent } = result;
  const counts = changes
    ? ` (${changes.added.length} added, ${changes.revoked.length} revoked, ${changes.redescribed.length} redescribed)`
    : '';
  const leftOut = ruleKeys(needsForce.map(({ rule }) => rule));
  const refused = changes?.skipped.filter(({ rule }) => !leftOut.has(ruleKey(rule))) ?? [];
  const canUndo = incidentId && outcome !== 'failed' && outcome !== 'no-change';
  return [
    `${colours.bold(groupText(result))}: ${verdictText(result, request.undo ? 'undone' : 'restored', colours)}${counts}.`,
    ...messageLines(result),
    ...skippedLines(refused, colours),
    ...forceLines(session, result, colours),
    ...(stillOpen.length > 0
      ? [colours.red(`  Still open: ${stillOpen.join(' ')}`), `  To see why: ${commandLine(`status ${groupId}`)}`]
      : []),
    ...(canUndo ? [`  To undo: ${commandLine(`restore ${incidentId} --undo`)}`] : []),
    ...(latestDifferent
      ? [`  The latest snapshot that differs: ${commandLine(`diff ${groupId} --from ${latestDifferent}`)}`]
      : []),
  ];
}

function verdictText(result: GroupRestore, done: string, { green, red, yellow }: Colours): string {
  const left = result.needsForce?.length
    ? 'rules were left out'
    : result.stillOpen?.length && 'an incident is still open';
  return {
    restored: left ? yellow(`${done}, but ${left}`) : green(done),
    'partly-restored': yellow(`only partly ${done}`),
    failed: red(`could not be ${done}`),
    pending: yellow('the restore is not yet confirmed. An alert will say how it ended'),
    'no-change': left ? red(`nothing was changed, and ${left}`) : 'nothing to do',
    'dry-run': 'not changed',
  }[result.outcome];
}

function forceLines(session: Session, { needsForce = [], forceCommand }: GroupRestore, { yellow }: Colours): string[] {
  return [
    ...[...groupBy(needsForce, ({ cause, why }) => `(${cause}): ${why}`)].flatMap(([reason, skipped]) => [
      yellow(`  Left out ${plainText(reason)}`),
      ...skipped.map(({ rule }) => yellow(`  ! ${accessText(rule)}`)),
    ]),
    ...(forceCommand ? [`  To add what was left out: ${session.forThisInstall(forceCommand)}`] : []),
  ];
}

function remainingLines({ remaining }: RestoreOfMany): string[] {
  return remaining.length > 0 ? [`No result for: ${remaining.join(' ')}`] : [];
}

function messageLines({ message }: GroupRestore): string[] {
  return message ? [`  ${inFlags(plainText(message))}`] : [];
}
