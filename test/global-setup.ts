import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildFunctions } from '../infra/bundler/functions.js';
import { buildCommandLine } from '../infra/bundler/package.js';

/** Builds the bundles that ship, which the tests run, and gives the run a temporary folder that ends with it. */
export default async function setup() {
  await Promise.all([buildFunctions(), buildCommandLine()]).catch((error) => {
    // The run fails, but tests that need no bundle still give their results.
    console.error(`The bundles could not be built, so tests that run them prove nothing.\n${error.message}`);
    process.exitCode = 1;
  });
  const outer = tmpdir();
  const folder = mkdtempSync(join(outer, 'sg-guardrail-tests-'));
  process.env.TMPDIR = folder;
  return () => {
    process.env.TMPDIR = outer;
    rmSync(folder, { recursive: true, force: true });
  };
}
