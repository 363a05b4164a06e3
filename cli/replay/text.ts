import { plainText } from '../../core/alerts/plain-text.js';
import { clockTime } from '../../core/alerts/story.js';
import { counted } from '../../core/counted.js';
import { HOLD_REASONS } from '../../core/policy/hold-reasons.js';
import type { PastIncident } from '../../core/replay/incidents.js';
import type { Replay } from '../../core/replay/replay.js';
import type { ExtraSection } from '../report/html/sections.js';
import type { Colours } from '../terminal.js';
import { callerText } from '../text/callers.js';
import { durationText } from '../text/durations.js';
import { groupText } from '../text/rules.js';
import { alertsSentence, sectionsOf, sourcesSentence } from './sections.js';

export function replayText(replay: Replay, policy: string | undefined, colours: Colours): string[] {
  const { account, region, since, until, incidents, warnings } = replay;
  const restored = incidents.filter(({ result }) => result === 'restore');
  const seconds = restored.reduce((sum, { outageSeconds = 0 }) => sum + outageSeconds, 0);
  const outage = seconds > 0 ? ` Their traffic was really gone for ${durationText(seconds)}.` : '';
  return [
    colours.bold(plainText(`Account ${account}, ${region}, from ${clockTime(since)} to ${clockTime(until)}`)),
    plainText(sourcesSentence(replay, policy)),
    ...warnings.map((warning) => colours.yellow(`warning: ${plainText(warning)}`)),
    ...incidents.flatMap((incident) => ['', ...incidentLines(incident, colours)]),
    '',
    colours.bold(`${counted(incidents.length, 'incident')}, of which it would have restored ${restored.length}.`) +
      outage,
    alertsSentence(replay),
    ...sectionsOf(replay).flatMap((section) => ['', ...sectionLines(section, colours)]),
  ];
}

function incidentLines(incident: PastIncident, { bold, green, yellow }: Colours): string[] {
  const { time, result, partly, checks, why, caller, holds } = incident;
  const verdict = result === 'alert' ? yellow('would alert') : green(partly ? 'would partly restore' : 'would restore');
  const details = [
    `${checks.join(', ')}: ${plainText(why)}`,
    ...(caller ? [`by ${callerText(caller)}`] : []),
    ...holds.map((hold) => `held by ${hold}: ${HOLD_REASONS[hold]}`),
    ...outageLines(incident),
  ];
  return [`${clockTime(time)}  ${verdict}  ${bold(groupText(incident))}`, ...details.map((line) => `    ${line}`)];
}

function outageLines({ lostAt, outageSeconds }: PastIncident): string[] {
  if (!lostAt) return [];
  return [
    outageSeconds === undefined
      ? 'the traffic did not come back'
      : `the traffic was gone for ${durationText(outageSeconds)}`,
  ];
}

function sectionLines({ title, text = [], rows = [] }: ExtraSection, { bold }: Colours): string[] {
  const lines = rows.flatMap(([what, detail, why]) => [`  ${what}: ${detail}`, `      ${why}`]);
  return [bold(title), ...[...text, ...lines].map(plainText)];
}
