import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../infra/bundles.js';
import { atMost, type Figure, interleaved, middle, ratio, type Spent } from '../figure.js';
import { type LargeLogs, writeLargeLogs } from '../logs/large-logs.js';
import { runNode, script } from '../process/node.js';
import { scratchFile } from '../scratch-file.js';

const ROUNDS = 3;

/** On a large machine V8 lets garbage pile up, by an amount that varies more from run to run than with the input. */
const SMALL_HEAP = '--max-old-space-size=256';

function logs(files: number): LargeLogs {
  return writeLargeLogs(scratchFile(`logs-${files}`), { files, recordsPerFile: 200, calls: 10_000 });
}

async function measured(...args: string[]): Promise<Spent & { stdout: string }> {
  const { stdout, stderr } = await runNode('--import', pathToFileURL(script('report-at-exit.mjs')).href, ...args);
  // The lines before the last are the command's progress.
  return { stdout, ...JSON.parse(stderr.slice(stderr.lastIndexOf('\n') + 1)) };
}

async function replaying({ folder, listing, failedReplaces }: LargeLogs, ...nodeFlags: string[]): Promise<Spent> {
  const program = join(PACKAGE_ROOT, 'dist/cli/main.js');
  const run = await measured(...nodeFlags, program, 'replay', folder, listing, '--format', 'json');
  const { incidents }: { incidents: { checks: string[] }[] } = JSON.parse(run.stdout);
  const found = incidents.filter(({ checks }) => checks.includes('failed-replace')).length;
  if (found !== failedReplaces) throw new Error(`replay found ${found} of ${failedReplaces} failed replaces.`);
  return run;
}

export async function replay(): Promise<Figure[]> {
  const [large, small] = [logs(5000), logs(500)];
  const unzipping = (): Promise<Spent> => measured(script('unzip-and-parse.mjs'), large.folder);
  const [runs, baselines] = await interleaved(ROUNDS, () => replaying(large), unzipping);
  const [many, few] = await interleaved(
    ROUNDS,
    () => replaying(large, SMALL_HEAP),
    () => replaying(small, SMALL_HEAP),
  );
  const what = '`replay`, 10,000 calls among a million records in 5,000 files';
  return [
    ratio(
      `${what}, against unzipping and parsing them`,
      middle(runs, 'cpuMs'),
      middle(baselines, 'cpuMs'),
      'ms CPU',
      2,
    ),
    atMost(`${what}: memory`, middle(runs, 'peakMb'), 512, { unit: 'MB' }),
    ratio(
      'Its memory in a heap of 256 MB, against the same calls among 100,000 records',
      middle(many, 'peakMb'),
      middle(few, 'peakMb'),
      'MB',
      1.25,
    ),
  ];
}
