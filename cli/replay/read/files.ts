import { plainText } from '../../../core/alerts/plain-text.js';
import { counted } from '../../../core/counted.js';
import { firstFew } from '../../../core/first-few.js';
import type { Past } from '../../../core/replay/past.js';
import { badInput, naming } from '../../failure.js';
import type { Terminal } from '../../terminal.js';
import { timeText } from '../../text/times.js';
import { contentsOf } from './contents.js';
import { filterWarnings, strangerWarnings } from './doubts.js';
import type { Listing } from './listing.js';
import { chooseScope } from './scope.js';
import { type Calls, Tally } from './tally.js';
import { todayOf } from './today.js';
import { filesAt } from './walk.js';

export interface FileOptions {
  account?: string;
  region?: string;
  since?: number;
  listedAt?: number;
  logsUntil?: number;
}

const FILES_A_STEP = 50;
const STRAYS_NAMED = 5;

const NO_LOGS =
  'None of the inputs has a CloudTrail record. Add a folder of log files or the output of ' +
  '`aws cloudtrail lookup-events`, or use --live.';
const NO_LISTING =
  "None of the inputs lists today's groups. Run `aws ec2 describe-security-groups --output json > groups.json` and " +
  'add that file, or use --live.';

/** Reads CloudTrail's records and EC2's listings, from files and folders in any order. Throws `Failure`. */
export async function readFiles(
  paths: string[],
  options: FileOptions,
  terminal: Pick<Terminal, 'progress'>,
): Promise<Past> {
  const tally = new Tally(options);
  const listings: Listing[] = [];
  const pages: string[] = [];
  const strays: string[] = [];
  let mayBeFiltered = false;
  let [position, total] = [0, 0];
  for (const _file of filesAt(paths)) total++;
  for (const file of filesAt(paths)) {
    if (position++ % FILES_A_STEP === 0) terminal.progress('Reading the logs', `${position} of ${total} files`);
    const contents = naming(file.path, () => contentsOf(file));
    if (!contents) strays.push(file.path);
    for (const content of contents ?? []) {
      if ('records' in content) {
        tally.add(content.records, file.path);
        mayBeFiltered ||= content.mayBeFiltered;
        if (content.isOnePage) pages.push(file.path);
      } else listings.push(content);
    }
  }

  if (tally.scopes.length === 0) throw badInput(NO_LOGS);
  if (!listings.some(({ groups }) => groups)) throw badInput(NO_LISTING);
  const scope = chooseScope(tally.scopes, options, listings);
  const calls = tally.of(scope);
  if (calls.until === -Infinity) throw badInput(NO_LOGS);
  const today = todayOf(listings);
  const listedAt = options.listedAt ?? today.listedAt;
  const past = { ...scope, ...calls, ...periodOf(calls, options), ...today, listedAt, prefixLists: new Map() };
  const warnings = [
    ...(strays.length > 0 ? [strayWarning(strays)] : []),
    ...calls.warnings,
    ...today.warnings,
    ...pages.slice(0, 1).map(pageWarning),
    ...(mayBeFiltered ? filterWarnings(past) : []),
    ...strangerWarnings(past),
  ];
  return { ...past, warnings };
}

function periodOf(records: Calls, { since, logsUntil }: FileOptions): Pick<Past, 'until' | 'reportedSince'> {
  const last = timeText(records.until);
  const until = logsUntil ?? records.until;
  if (until < records.until) {
    throw badInput(`--logs-until is before the last record, of ${last}. Give the time at which you fetched the logs.`);
  }
  if (since === undefined) return { until };
  if (since > until)
    throw badInput(`--since is after the last record, of ${last}. Give an earlier time, or newer logs.`);
  return { until, reportedSince: Math.max(since, records.since) };
}

function strayWarning(files: readonly string[]): string {
  return plainText(
    `Passed over ${counted(files.length, 'file')} in no known format: ${firstFew(files, STRAYS_NAMED)}. ` +
      'If one is a log, name it to see why it cannot be read.',
  );
}

function pageWarning(file: string): string {
  return plainText(
    `${file} is one page of a longer answer. Unless the other pages are here too, older calls are missing. ` +
      'Run the command without --max-items or --no-paginate.',
  );
}
