import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { buildCommandLine } from '../../infra/bundler/package.js';

const folder = mkdtempSync(join(tmpdir(), 'sg-guardrail-loads-'));
afterAll(() => rmSync(folder, { recursive: true }));
beforeAll(buildCommandLine);

/** The packages whose code a run loads. V8's coverage lists the files, and esbuild names each source in a comment. */
function packagesLoadedBy(args, input) {
  const coverage = mkdtempSync(join(folder, 'run-'));
  const env = { ...process.env, NODE_V8_COVERAGE: coverage };
  const { status } = spawnSync(process.execPath, ['dist/cli/main.js', ...args], { env, input });
  const files = readdirSync(coverage)
    .flatMap((name) => JSON.parse(readFileSync(join(coverage, name), 'utf8')).result)
    .filter(({ url }) => url.startsWith('file:'));
  const sources = files.flatMap(({ url }) => [
    url,
    ...(readFileSync(new URL(url), 'utf8').match(/^\/\/ node_modules\/.*/gm) ?? []),
  ]);
  return { status, packages: new Set(sources.map((path) => /.*node_modules\/([^/]+)/.exec(path)?.[1])) };
}

it('checks a file without loading the CDK or the SDK', () => {
  const group = { GroupId: 'sg-0123456789abcdef0', GroupName: 'db', IpPermissions: [], IpPermissionsEgress: [] };
  const { status, packages } = packagesLoadedBy(['check', '-'], JSON.stringify({ SecurityGroups: [group] }));
  expect(status).toBe(0);
  expect(packages).toContain('commander');
  expect(['aws-cdk-lib', '@aws-sdk', '@smithy'].filter((name) => packages.has(name))).toEqual([]);
});

it('loads the SDK, and still not the CDK, to talk to an install', () => {
  const { packages } = packagesLoadedBy(['status']);
  expect(['aws-cdk-lib', '@aws-sdk'].filter((name) => packages.has(name))).toEqual(['@aws-sdk']);
});
