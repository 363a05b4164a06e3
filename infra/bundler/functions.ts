import { existsSync } from 'node:fs';
import { bundlePath, FUNCTION_NAMES, type FunctionName, PACKAGE_ROOT } from '../bundles.js';
import { buildIfStale, ESM } from './outputs.js';
import { lambdaCredentials, pureSchemas } from './sdk-trimming.js';

/** The guard is nearly always cold when it is needed, and its start is part of the outage. */
const MOST_GUARD_BYTES = 600_000;

export async function buildFunctions(): Promise<void> {
  await Promise.all(FUNCTION_NAMES.map(buildFunction));
}

async function buildFunction(name: FunctionName): Promise<void> {
  if (!existsSync(`${PACKAGE_ROOT}/functions/${name}/index.ts`))
    return console.warn(`No functions/${name}/index.ts yet.`);
  await buildIfStale(
    {
      ...ESM,
      entryPoints: [`functions/${name}/index.ts`],
      outfile: bundlePath(name),
      minify: true,
      plugins: [pureSchemas, lambdaCredentials],
    },
    `dist/.stamps/${name}.json`,
    name === 'guard' ? MOST_GUARD_BYTES : undefined,
  );
}
