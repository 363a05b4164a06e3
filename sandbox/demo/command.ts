import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../infra/bundles.js';

/** Runs the built command line, and gives all that it printed, whatever its exit code. */
export function runCommand(words: string[], env: Record<string, string>): Promise<string> {
  // From a folder without a guardrail.yaml, so that a story does not depend on the user's.
  const cwd = join(PACKAGE_ROOT, 'dist/cli');
  return new Promise((resolve) => {
    execFile(process.execPath, ['main.js', ...words], { cwd, env }, (error, stdout, stderr) =>
      resolve((error ? stdout + stderr : stdout).trimEnd()),
    );
  });
}
