import { buildFunctions } from '../../infra/bundler/functions.js';

/** Vitest's global set-up: the tests run the bundles that ship. */
export default async function setup() {
  await buildFunctions().catch((error) => {
    // The run fails, but tests that need no bundle still give their results.
    console.error(`The bundles could not be built, so tests that run them prove nothing.\n${error.message}`);
    process.exitCode = 1;
  });
}
