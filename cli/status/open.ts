import { plainText } from '../../core/alerts/plain-text.js';
import { tellingFindings } from '../../core/alerts/telling-findings.js';
import { counted } from '../../core/counted.js';
import { isLoss } from '../../core/policy/finding.js';
import { HOLD_REASONS } from '../../core/policy/hold-reasons.js';
import { SEVERITIES } from '../../core/policy/severity.js';
import type { Status } from '../../functions/control/answers.js';
import type { Session } from '../session.js';
import type { Colours } from '../terminal.js';
import { groupText } from '../text/rules.js';
import { relativeText } from '../text/times.js';

type OpenItem = Status['open'][number];

/** The open incidents, the worst first, and then what a fresh read shows and no alert has named. */
export function openLines(session: Session, status: Status, colours: Colours): string[] {
  const { open, openNotShown, quarantined, group } = status;
  if (open.length + openNotShown === 0) {
    return [
      group?.missing.length
        ? colours.red('Rules are missing, and no incident is open.')
        : colours.green('No open findings.'),
    ];
  }
  const rank = ({ severity = 'info' }: OpenItem): number => SEVERITIES.indexOf(severity);
  const incidents = open.filter(({ incidentId }) => incidentId).sort((a, b) => rank(b) - rank(a));
  const unreported = open.filter(({ incidentId }) => !incidentId);
  const inQuarantine = new Set(quarantined.map(({ groupId }) => groupId));
  const section = (heading: string, entries: OpenItem[]): string[] =>
    entries.length > 0
      ? [colours.red(heading), ...entries.flatMap((entry) => entryLines(session, entry, inQuarantine, colours))]
      : [];
  return [
    ...section(`${counted(incidents.length, 'open incident')}:`, incidents),
    ...section('Not alerted yet, but a fresh read shows:', unreported),
    ...(openNotShown > 0 ? [colours.red(`${counted(openNotShown, 'more group')} with an open incident.`)] : []),
    ...(incidents.length > 0
      ? [
          '',
          'If a change was meant, `accept INCIDENT` closes it. `diff GROUP` shows the rules, `explain GROUP` the reasons.',
        ]
      : []),
  ];
}

function entryLines(
  session: Session,
  entry: OpenItem,
  inQuarantine: Set<string>,
  { bold, red, yellow }: Colours,
): string[] {
  const { incidentId, severity, findings, holds, since } = entry;
  const about = [
    severity && (severity === 'critical' ? red : yellow)(severity),
    bold(groupText(entry)),
    incidentId && `${incidentId}, opened ${relativeText(since, session.clock.now())}`,
  ];
  return [
    `  ${about.filter(Boolean).join('  ')}`,
    ...tellingFindings(findings).map(({ check, message }) => `    ${check}: ${plainText(message)}`),
    // Nothing has been decided about a fault that is not alerted yet: its event may change every hold.
    ...(incidentId ? holds : []).map((hold) => `    held by ${hold}: ${HOLD_REASONS[hold]}`),
    `    ${stepText(session, entry, inQuarantine.has(entry.groupId))}`,
  ];
}

function stepText(
  { commandLine }: Session,
  { groupId, incidentId, findings }: OpenItem,
  isQuarantined: boolean,
): string {
  // The control function refuses to restore such a group.
  if (isQuarantined) return `To revoke every rule: ${commandLine(`quarantine ${groupId} --reason quarantine-broken`)}`;
  if (incidentId) return `To put it right: ${commandLine(`restore ${incidentId}`)}`;
  if (findings.some(isLoss)) return `To put the rules back: ${commandLine(`restore ${groupId}`)}`;
  return `To see what changed: ${commandLine(`diff ${groupId}`)}`;
}
