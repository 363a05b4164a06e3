import { PROGRAM } from '../../core/alerts/commands.js';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import { INSTALL_STATES, type InstallStatus } from '../../core/hub/install-status.js';
import type { OpenIncident } from '../../core/hub/messages.js';
import type { Overview } from '../../functions/overview/overview.js';
import type { Colours } from '../terminal.js';
import { audienceLines } from '../text/audience.js';
import { flagsText } from '../text/commands.js';
import { row } from '../text/row.js';
import { groupText } from '../text/rules.js';
import { momentText, relativeText } from '../text/times.js';
import { undeliveredLines } from './undelivered.js';

const INCIDENTS_SHOWN = 5;

const DEAD_LETTERS =
  "that the hub gave up on. Members' alerts may be among them, so read or redrive them before you purge this queue:";

const MEANINGS: Partial<Record<InstallStatus['state'], string>> = {
  silent: 'It has stopped reporting, so what is open there is not known.',
  late: 'Its last heartbeat is overdue, so an alert may not have reached the hub.',
  missing: 'This account should have an install here, and none has reported.',
  expected: 'Its install has not reported yet.',
};

/** The hub's own health, and then a line for each install, the worst first. */
export function overviewLines(
  answer: Overview,
  { profile, region }: { profile?: string; region: string },
  now: number,
  colours: Colours,
): string[] {
  const { bold, red } = colours;
  const { installs, lastWatch, isWatching, listingError } = answer;
  const byState = groupBy(installs, ({ state }) => state);
  const counts = INSTALL_STATES.flatMap((state) =>
    byState.has(state) ? `${byState.get(state)?.length} ${state}` : [],
  );
  const sorted = INSTALL_STATES.flatMap((state) => byState.get(state) ?? []);
  const watch = momentText(lastWatch, now);
  const worst = sorted.find(({ state, lastHeartbeat }) => state !== 'ok' && lastHeartbeat);
  const closer = worst && `${PROGRAM} status${flagsText({ profile, account: worst.account, region: worst.region })}`;
  return [
    `${bold('The organization')}, from its hub in ${region}`,
    row('Version', plainText(answer.version)),
    ...audienceLines(answer, now, colours),
    ...undeliveredLines('Dead letters', answer.deadLetters, DEAD_LETTERS, colours),
    row('Last watch', isWatching ? watch : red(`${watch}: an account without an install may not be listed`)),
    ...(listingError ? [row('Accounts', red(`could not be listed. ${plainText(listingError)}`))] : []),
    ...answer.unreadable.map((key) => row('Unreadable', red(plainText(key)))),
    row('Installs', installs.length > 0 ? `${installs.length}: ${counts.join(', ')}` : red('none has reported')),
    '',
    ...sorted.flatMap((install) => installLines(install, answer.version, now, colours)),
    ...(closer ? ['', `For the details and next steps of one install: ${closer}`] : []),
  ];
}

function installLines(install: InstallStatus, hubVersion: string, now: number, colours: Colours): string[] {
  const { account, region, state, mode, version, lastHeartbeat, open, pauses, quarantines } = install;
  const colour =
    state === 'ok' ? colours.green : state === 'expected' || state === 'late' ? colours.yellow : colours.red;
  const facts = [
    mode && `mode ${mode}`,
    lastHeartbeat && `heard ${relativeText(lastHeartbeat, now)}`,
    version && version !== hubVersion && `version ${plainText(version)}`,
    pauses && counted(pauses, 'pause'),
    quarantines && counted(quarantines, 'quarantine'),
  ].filter(Boolean);
  const more = install.openNotShown + Math.max(open.length - INCIDENTS_SHOWN, 0);
  const details = [
    MEANINGS[state] ?? [],
    install.problems,
    open.slice(0, INCIDENTS_SHOWN).map(incidentText),
    more > 0 ? `and ${counted(more, 'more incident')}` : [],
  ].flat();
  return [
    `${account}  ${region.padEnd(14)}  ${colour(state.padEnd(8))}  ${facts.join(', ')}`.trimEnd(),
    ...details.map((line) => `  ${plainText(line)}`),
  ];
}

function incidentText({ severity, groupId, groupName, incidentId, checks, note }: OpenIncident): string {
  return [severity, groupId && groupText({ groupId, groupName }), incidentId, checks.join(', ') || note]
    .filter(Boolean)
    .join('  ');
}
