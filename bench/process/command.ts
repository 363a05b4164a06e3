import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../../infra/bundles.js';
import type { Account } from '../../sandbox/account.js';
import type { Spent } from '../figure.js';
import { NODE, script } from './node.js';

/** Runs the built command line as the account's operator. The CPU time and the memory are its own process's. */
export async function runCommand(
  account: Account,
  words: string[],
): Promise<Spent & { stdout: string; elapsedMs: number }> {
  const reporter = pathToFileURL(script('report-at-exit.mjs')).href;
  const started = performance.now();
  const { stdout, stderr } = await promisify(execFile)(
    NODE,
    ['--import', reporter, join(PACKAGE_ROOT, 'dist/cli/main.js'), ...words],
    { env: account.environment(), maxBuffer: 2 ** 28 },
  );
  return { stdout, elapsedMs: performance.now() - started, ...JSON.parse(stderr.slice(stderr.lastIndexOf('{'))) };
}
