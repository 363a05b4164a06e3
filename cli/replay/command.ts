import { resolve } from 'node:path';
import picocolors from 'picocolors';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { openToWorld } from '../../core/policy/checks/open-to-world.js';
import type { Past } from '../../core/replay/past.js';
import { replay } from '../../core/replay/replay.js';
import type { GroupStory } from '../../core/replay/timeline.js';
import type { Rule } from '../../core/rules/rule.js';
import type { Clock } from '../../functions/ports.js';
import { badInput, EXIT } from '../failure.js';
import { formatFor, writeOut } from '../out-file.js';
import { refusingBadSettings, settingsFrom } from '../policy-file.js';
import type { Terminal } from '../terminal.js';
import { understoodTime } from '../typed-time.js';
import { replayPage } from './page.js';
import { replayText } from './text.js';

const FORMATS = ['text', 'json', 'html'] as const;

interface ReplayRequest {
  live?: boolean;
  since?: string;
  listedAt?: string;
  logsUntil?: string;
  policy?: string;
  format?: (typeof FORMATS)[number];
  out?: string;
  account?: string;
  profile?: string;
  region?: string;
}

export async function runReplay(
  paths: string[],
  request: ReplayRequest,
  terminal: Terminal,
  clock: Clock,
): Promise<number> {
  const { out } = request;
  const format = formatFor(request, FORMATS, terminal);
  if (out !== undefined && paths.some((path) => resolve(path) === resolve(out)))
    throw badInput(`--out ${plainText(out)} is also an input. Give another name.`);
  const { settings, file } = refusingBadSettings(() => settingsFrom(request.policy));
  const past = await readPast(paths, request, terminal, clock);
  const step = `Judging ${counted(past.calls.length, 'call')}`;
  const stories: GroupStory[] = [];
  const placed = { ...settings, home: { account: past.account, region: past.region } };
  const result = replay(past, placed, {
    onProgress: (position, total) => terminal.progress(step, `(group ${position} of ${total})`),
    onStory: format === 'html' ? (story) => stories.push(story) : undefined,
  });

  const isExposure = (rule: Rule): boolean =>
    openToWorld([rule], settings.checks['open-to-world'], past.prefixLists).length > 0;
  const writers = {
    text: () => [`${replayText(result, file, picocolors.createColors(false)).join('\n')}\n`],
    json: () => [`${JSON.stringify(result, null, 2)}\n`],
    html: () => replayPage(result, stories, isExposure, file),
  };
  if (out !== undefined) {
    await writeOut(out, writers[format]());
    terminal.note(`Wrote ${plainText(out)}: ${counted(result.incidents.length, 'incident')}.`);
  } else if (format === 'text') terminal.answer(result, (colours) => replayText(result, file, colours));
  else await terminal.document(writers[format]());
  return EXIT.ok;
}

/** Only `--live` pays for loading the SDK. */
async function readPast(paths: string[], request: ReplayRequest, terminal: Terminal, clock: Clock): Promise<Past> {
  const timeOf = (flag: string, typed: string | undefined, edge?: 'start' | 'end'): number | undefined =>
    typed === undefined ? undefined : Date.parse(understoodTime({ terminal, clock }, flag, typed, edge));
  const options = {
    ...request,
    since: timeOf('--since', request.since, 'start'),
    listedAt: timeOf('--listed-at', request.listedAt),
    logsUntil: timeOf('--logs-until', request.logsUntil, 'end'),
  };
  return request.live
    ? (await import('./read/live.js')).readLive(options, terminal, clock)
    : (await import('./read/files.js')).readFiles(paths, options, terminal);
}
