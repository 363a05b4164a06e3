import { plainText } from '../../core/alerts/plain-text.js';
import type { Cut, Forecast, GroupStatus, Status } from '../../functions/control/answers.js';
import { cutOf } from '../cut.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import { pagesOf } from '../pages.js';
import { type Session, whereText } from '../session.js';
import { openLines } from '../status/open.js';
import { undeliveredLines } from '../status/undelivered.js';
import type { Colours } from '../terminal.js';
import { audienceLines, isHeard } from '../text/audience.js';
import { pauseText } from '../text/pauses.js';
import { row } from '../text/row.js';
import { accessText, countsText, groupText } from '../text/rules.js';
import { momentText } from '../text/times.js';

const HUB_BACKLOG =
  "that the hub has not taken. The forward function's log says why, and each sweep tries again from this queue:";

export async function status(session: Session, group: string | undefined): Promise<number> {
  const answer = await readStatus(session, group === undefined ? undefined : await findGroup(session, group));
  const now = session.clock.now();
  session.terminal.answer(answer, (colours) => [
    `${colours.bold(session.install.stackName)} in ${whereText(session)}`,
    ...installLines(answer, now, colours),
    ...(answer.group ? ['', ...groupLines(answer.group, answer, now, colours)] : []),
    '',
    ...openLines(session, answer, colours),
  ]);
  const hasBacklog = answer.hubBacklog !== undefined && answer.hubBacklog.messages !== 0;
  const isWorking = answer.trail.logging !== false && isHeard(answer) && !hasBacklog;
  const faults =
    answer.open.length + answer.openNotShown + answer.unreadable.length + (answer.group?.missing.length ?? 0);
  return isWorking && faults === 0 ? EXIT.ok : EXIT.attention;
}

async function readStatus({ control }: Session, groupId: string | undefined): Promise<Status & Cut> {
  const pages: (Status & Cut)[] = [];
  for await (const page of pagesOf((nextToken) => control({ action: 'status', groupId, nextToken }))) pages.push(page);
  // Only the first page lists the quarantines, and only the last knows whether any group is left.
  const [first, last] = [pages[0], pages.at(-1)] as [Status, Status];
  const open = pages.flatMap((page) => page.open);
  return { ...first, open, openNotShown: last.openNotShown, nextToken: undefined, ...cutOf(pages) };
}

function installLines(answer: Status, now: number, colours: Colours): string[] {
  const { green, red, yellow } = colours;
  const { trail, breaker, hubBacklog } = answer;
  const logging = trail.logging === null ? yellow('unknown') : trail.logging ? green('logging') : red('NOT LOGGING');
  const restores = `${breaker.restoredInLastHour} in the last hour, of ${breaker.limit} allowed`;
  return [
    row('Mode', answer.mode === 'restore' ? 'restore' : yellow('alert: nothing is restored automatically')),
    row('Version', plainText(`${answer.version}, with settings ${answer.settingsVersion}`)),
    row('Trail', `${logging}. ${plainText(trail.detail)}`),
    ...audienceLines(answer, now, colours),
    ...(hubBacklog ? undeliveredLines('Not forwarded', hubBacklog, HUB_BACKLOG, colours) : []),
    row('Last event', momentText(answer.lastEvent, now)),
    row('Last sweep', momentText(answer.lastSweep, now)),
    row(
      'Restores',
      breaker.restoredInLastHour >= breaker.limit ? red(`${restores}: the breaker holds more`) : restores,
    ),
    ...answer.pauses.map((pause) => row('Paused', yellow(pauseText(pause, now)))),
    ...answer.quarantined.map((group) =>
      row(
        'Quarantined',
        yellow(`${groupText(group)} since ${momentText(group.since, now)}: ${plainText(group.reason)}`),
      ),
    ),
    ...answer.unreadable.map((key) => row('Unreadable', red(plainText(key)))),
  ];
}

function groupLines(group: GroupStatus, { quarantined }: Status, now: number, colours: Colours): string[] {
  const { knownGood, missing } = group;
  // A forecast is about a whole group that the guard looks after. Beside a loss it would read as a verdict on that loss.
  const hasForecast = missing.length === 0 && !quarantined.some(({ groupId }) => groupId === group.groupId);
  return [
    colours.bold(groupText(group)),
    row('Live', countsText(group.live)),
    row('Known good', knownGood ? countsText(knownGood) : 'none yet'),
    ...missing.map((rule, position) => row(position === 0 ? 'Missing' : '', colours.red(accessText(rule)))),
    row('Last event', momentText(group.lastEvent, now)),
    ...(group.busy ? [row('Busy', 'calls are waiting to be judged, or a restore is under way')] : []),
    ...(hasForecast
      ? [
          ...forecastLines('If wiped', group.wipe, colours),
          ...forecastLines('Failed deploy', group.failedDeploy, colours),
        ]
      : []),
  ];
}

function forecastLines(label: string, { restored, holds, why }: Forecast, { green, red, yellow }: Colours): string[] {
  const verdict = {
    all: green('would be restored'),
    some: yellow('would be partly restored'),
    none: red('would not be restored'),
  }[restored];
  return [
    row(label, holds.length > 0 ? `${verdict} (${holds.join(', ')})` : verdict),
    ...why.map((sentence) => row('', plainText(sentence))),
  ];
}
