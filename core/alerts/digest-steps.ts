import { counted } from '../counted.js';
import type { Alert, GroupSummary, Step } from './alert.js';
import { awsLine, cliLine, isOfHub, type Order, orderLine } from './commands.js';
import { acceptSteps, incidentRestore } from './restore-steps.js';
import { endedBlocked, latestEntries, openEntries } from './standing.js';
import { controlStep, signInNote, step, UNASKED } from './step.js';

export function digestSteps(alert: Alert, { groups }: NonNullable<Alert['digest']>): Step[] {
  // A hub's digest is no incident of any member, so no restore takes its id.
  if (isOfHub(alert))
    return [...shareSteps(alert, groups), controlStep(alert, 'See every install.', { action: 'status' })];
  const review = step(
    `What was already wrong is not alerted again.${signInNote(alert, 'These lines need')} The aws line sends a new digest. The check line lists all of it, with how to fix it:`,
    awsLine(alert, { action: 'sweep', digest: true }),
    cliLine(alert, ['check'], { live: true }),
  );
  return [
    ...openSteps(alert, openEntries(groups).length > 0),
    ...endedSteps(alert, groups),
    ...(groups.some(({ incidentId }) => !incidentId) ? [review] : []),
  ];
}

/** For one route's share of a digest. The digest's id would also restore or accept other teams' groups. */
export function shareSteps(alert: Alert, groups: readonly GroupSummary[]): Step[] {
  return [
    ...eachSteps(
      alert,
      openEntries(groups).filter(({ groupId }) => groupId),
      'Nobody has answered',
      'If the change was not meant, restore',
    ),
    ...endedSteps(alert, groups),
  ];
}

function endedSteps(alert: Alert, groups: readonly GroupSummary[]): Step[] {
  const unwanted = latestEntries(groups).filter(({ mayBeUnwanted }) => mayBeUnwanted);
  return [
    ...eachSteps(alert, endedBlocked(groups), 'Traffic is still blocked after', 'If it is needed, restore'),
    ...eachSteps(alert, unwanted, 'The restore may have been unwanted in', 'If so, undo', { undo: true }),
  ];
}

function openSteps(alert: Alert, hasOpenEntries: boolean): Step[] {
  const status = controlStep(alert, 'See which incidents are open, to answer them one by one.', { action: 'status' });
  if (alert.state === 'closed') return hasOpenEntries ? [status] : [];
  const restore = incidentRestore(alert);
  return [
    controlStep(
      alert,
      `If the changes were not meant, stop whatever makes them, and restore this digest's groups. That skips what may have been closed on purpose. ${UNASKED}`,
      restore,
    ),
    controlStep(alert, 'To read that plan and change nothing, make it a dry run.', { ...restore, dryRun: true }),
    status,
    ...acceptSteps(alert, 'If all of it was meant, accept the incidents that this digest names.'),
  ];
}

/** The digest's own id reaches only what is open, so each of these takes its own. */
function eachSteps(
  alert: Alert,
  entries: readonly GroupSummary[],
  trouble: string,
  remedy: string,
  flags: Pick<Order, 'undo'> = {},
): Step[] {
  const [first] = entries;
  if (!first) return [];
  const text = `${trouble} ${counted(entries.length, 'incident')}, listed below. ${remedy} each by its id, as here for the first.`;
  const { incidentId, account, region = alert.region } = first;
  const order: Order = { action: 'restore', incidentId, ...flags };
  return [
    isOfHub(alert) ? step(text, orderLine({ viaHub: true, account, region }, order)) : controlStep(alert, text, order),
  ];
}
