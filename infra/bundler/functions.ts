import { bundlePath, FUNCTION_NAMES, type FunctionName } from '../bundles.js';
import { buildIfStale, ESM } from './outputs.js';
import { lambdaCredentials, noEventStreams, pureSchemas } from './sdk-trimming.js';

/** The guard is nearly always cold when it is needed, and its start is part of the outage. */
const MOST_GUARD_BYTES = 600_000;

export async function buildFunctions(): Promise<void> {
  await Promise.all(FUNCTION_NAMES.map(buildFunction));
}

async function buildFunction(name: FunctionName): Promise<void> {
  await buildIfStale(
    {
      ...ESM,
      entryPoints: [`functions/${name}/index.ts`],
      outfile: bundlePath(name),
      minify: true,
      plugins: [pureSchemas, lambdaCredentials, noEventStreams],
    },
    `dist/.stamps/${name}.json`,
    name === 'guard' ? MOST_GUARD_BYTES : undefined,
  );
}
