import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, describe, expect, it } from 'vitest';
import { buildIfStale, ESM } from '../../infra/bundler/outputs.js';
import { lambdaCredentials, markSchemasPure, pureSchemas } from '../../infra/bundler/sdk-trimming.js';
import { bundlePath } from '../../infra/bundles.js';

const folder = mkdtempSync(join(tmpdir(), 'sg-guardrail-bundler-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
  return join(folder, path);
}

it("leaves the SDK's other operations and credential sources out of the guard", () => {
  const guard = readFileSync(bundlePath('guard'), 'utf8');
  const has = (text) => guard.includes(text);
  expect(['AuthorizeSecurityGroupIngress', 'PutObject'].filter(has)).toHaveLength(2);
  expect(['RunInstances', 'PutBucketWebsite', 'AssumeRoleWithWebIdentity', 'GetRoleCredentials'].filter(has)).toEqual(
    [],
  );
});

it("leaves every channel's code out of the guard", () => {
  const marks = ['mrkdwn', 'AdaptiveCard', 'routing_key', 'BatchImportFindings', 'GetSecretValue', 'channels/state'];
  const found = (name) => marks.filter((mark) => readFileSync(bundlePath(name), 'utf8').includes(mark));
  expect([found('guard'), found('channels')]).toEqual([[], marks]);
});

describe('a new SDK release fails the build', () => {
  it.each([
    ['a schema registers itself', 'export var A$ = register([3, n0, _A]);'],
    ['a schema is an object of a class', 'export var A$ = [new Schema];'],
    ['a schema runs code inside a template', `export var A$ = [\`$\{register()}\`];`],
    ['the file does something new', 'export var A$ = [3];\nregistry.registerAll();'],
    ['schemas are declared another way', 'export const A$ = [3];'],
  ])('when %s', (_, source) => {
    expect(() => markSchemasPure(source, 'schemas_0.js')).toThrow('The AWS SDK has changed');
  });

  it.each([
    ['the schemas have moved', pureSchemas, 'no schemas were found in client-ec2'],
    ['the credential chain has moved', lambdaCredentials, 'credential chain has moved'],
  ])('when %s', async (_, plugin, message) => {
    const client = write('node_modules/@aws-sdk/client-ec2/dist-es/index.js', 'export class EC2Client {}');
    const options = { entryPoints: [client], bundle: true, write: false, logLevel: 'silent', plugins: [plugin] };
    await expect(build(options)).rejects.toThrow(message);
  });
});

describe('a bundle', () => {
  const outfile = join(folder, 'out', 'index.mjs');
  const entry = write('entry.ts', "export { answer } from './answer.js';");
  const rebuild = (mostBytes) =>
    buildIfStale({ ...ESM, entryPoints: [entry], outfile }, join(folder, 'stamp.json'), mostBytes);

  it('is built again when a file that it imports changes, or when it was itself changed', async () => {
    write('answer.ts', "export const answer = 'first';");
    await rebuild();
    write('answer.ts', "export const answer = 'second';");
    await rebuild();
    expect(readFileSync(outfile, 'utf8')).toContain('second');
    writeFileSync(outfile, '');
    await rebuild();
    expect(readFileSync(outfile, 'utf8')).toContain('second');
  });

  it('is refused past its limit of size', async () => {
    write('answer.ts', `export const answer = '${'x'.repeat(1000)}';`);
    await expect(rebuild(1000)).rejects.toThrow('its limit is 1000');
  });
});
