import { callerText } from '../../core/alerts/caller-text.js';
import { plainText } from '../../core/alerts/plain-text.js';
import { clockTime } from '../../core/alerts/story.js';
import { HOLD_REASONS } from '../../core/policy/hold-reasons.js';
import type { PastIncident, Verdict } from '../../core/replay/incidents.js';
import type { Replay } from '../../core/replay/replay.js';
import type { ExtraSection } from '../report/html/sections.js';
import type { Colours } from '../terminal.js';
import { durationText } from '../text/durations.js';
import { groupText } from '../text/rules.js';
import { sectionsOf, sourcesSentence } from './sections.js';
import { incidentsSentence, totalsSentences } from './totals.js';

export function replayText(replay: Replay, policy: string | undefined, colours: Colours): string[] {
  const { account, region, since, until, incidents, warnings } = replay;
  return [
    colours.bold(plainText(`Account ${account}, ${region}, from ${clockTime(since)} to ${clockTime(until)}`)),
    plainText(sourcesSentence(replay, policy)),
    ...warnings.map((warning) => colours.yellow(`warning: ${plainText(warning)}`)),
    ...incidents.flatMap((incident) => ['', ...incidentLines(incident, colours)]),
    '',
    colours.bold(incidentsSentence(replay)),
    ...totalsSentences(replay),
    ...sectionsOf(replay).flatMap((section) => ['', ...sectionLines(section, colours)]),
  ];
}

function incidentLines(incident: PastIncident, colours: Colours): string[] {
  const { parts } = incident;
  const details = parts
    ? parts.flatMap((part) => [headline(part, colours), ...indented(reasonLines(part))])
    : reasonLines(incident);
  return [
    `${headline(incident, colours)}  ${colours.bold(groupText(incident))}`,
    ...indented([...details, ...outageLines(incident)]),
  ];
}

function headline({ time, result, partly }: Verdict, { green, yellow }: Colours): string {
  const verdict = result === 'alert' ? yellow('would alert') : green(partly ? 'would partly restore' : 'would restore');
  return `${clockTime(time)}  ${verdict}`;
}

function reasonLines({ checks, why, caller, holds }: Verdict): string[] {
  return [
    `${checks.join(', ')}: ${plainText(why)}`,
    ...(caller ? [`by ${callerText(caller)}`] : []),
    ...holds.map((hold) => `held by ${hold}: ${HOLD_REASONS[hold]}`),
  ];
}

function outageLines({ outageEnd, outageSeconds = 0, lostSeconds }: PastIncident): string[] {
  if (!outageEnd) return [];
  const lines =
    lostSeconds === undefined
      ? {
          'came-back': `the rules were gone for ${durationText(outageSeconds)}`,
          deleted: 'the rules were gone until the group was deleted',
          unknown: 'it is unknown whether the rules came back',
          'still-gone': 'the rules did not come back',
        }
      : {
          'came-back': `the traffic was gone for ${durationText(lostSeconds)}`,
          deleted: `the traffic was gone for ${durationText(lostSeconds)}, until the group was deleted`,
          unknown: `the traffic was gone for at least ${durationText(lostSeconds)}, and it is unknown whether it came back`,
          'still-gone': `the traffic did not come back, and had been gone for ${durationText(lostSeconds)} when the logs end`,
        };
  return [lines[outageEnd]];
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

function sectionLines({ title, text = [], rows = [] }: ExtraSection, { bold }: Colours): string[] {
  const lines = rows.flatMap(([what, detail, why]) => [`  ${what}: ${detail}`, `      ${why}`]);
  return [bold(title), ...[...text, ...lines].map(plainText)];
}
