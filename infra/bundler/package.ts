import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PROGRAM } from '../../core/alerts/commands.js';
import { PACKAGE_ROOT } from '../bundles.js';
import { buildIfStale, ESM, writeAtomically } from './outputs.js';
import { pureSchemas } from './sdk-trimming.js';

const PEERS = ['aws-cdk-lib', 'constructs'];

/** npm links the bins of dependencies only, so a clone needs this to run the lines in alerts. */
const LAUNCHER = '#!/bin/sh\nexec node "$(dirname "$0")/../../dist/cli/main.js" "$@"\n';

const HCL_PARSER = [
  'web-tree-sitter/web-tree-sitter.wasm',
  '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm',
];

export async function buildCommandLine(): Promise<void> {
  await buildIfStale(
    {
      ...ESM,
      entryPoints: ['cli/main.ts'],
      outdir: 'dist/cli',
      // Each command loads only its own chunks, so `check` starts without the CDK or the SDK.
      splitting: true,
      external: PEERS,
      plugins: [pureSchemas],
    },
    'dist/.stamps/cli.json',
  );
  writeAtomically(join(PACKAGE_ROOT, PROGRAM), LAUNCHER);
  for (const file of HCL_PARSER) {
    writeAtomically(
      join(PACKAGE_ROOT, 'dist/cli', basename(file)),
      readFileSync(join(PACKAGE_ROOT, 'node_modules', file)),
    );
  }
}

/** CommonJS, which every CDK app can load: `cdk init` makes CommonJS apps and tests them with Jest. */
export async function buildConstruct(): Promise<void> {
  await buildIfStale(
    {
      entryPoints: ['infra/index.ts'],
      outfile: 'dist/index.cjs',
      format: 'cjs',
      external: [...PEERS, 'zod'],
      define: { 'import.meta.url': '__filename' },
    },
    'dist/.stamps/construct.json',
  );
  const types = join(PACKAGE_ROOT, 'dist', 'types');
  rmSync(types, { recursive: true, force: true });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'], {
    cwd: PACKAGE_ROOT,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  writeFileSync(join(types, 'package.json'), '{ "type": "commonjs" }\n');
}
