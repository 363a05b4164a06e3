import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { run } from '../../cli/program.js';

const ORGANIZATION = readFileSync('docs/examples/organization.yaml', 'utf8');

/** A new folder to export into. No account is behind the command line. */
function project(name = 'out') {
  const root = mkdtempSync(join(tmpdir(), 'export-'));
  const [out, policy] = [join(root, name), join(root, 'policy.yaml')];
  return {
    out,
    files: () => readdirSync(out, { recursive: true }).sort(),
    write: (path, contents) => writeFileSync(join(out, path), contents),
    read: (path) => readFileSync(join(out, path), 'utf8'),
    async exportAs(format, settings, ...flags) {
      writeFileSync(policy, settings);
      const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
      const written = Promise.all([text(streams.stdout), text(streams.stderr)]);
      const code = await run(['export', '--format', format, '--out', out, '--policy', policy, ...flags], streams, Date);
      for (const stream of Object.values(streams)) stream.end();
      const [printed, err] = await written;
      return { code, printed, err };
    },
  };
}

it("replaces its own files, and leaves the user's", async () => {
  const { exportAs, files, write, read } = project();
  const first = await exportAs('terraform', 'mode: alert');
  expect(first).toMatchObject({ code: 0, err: expect.stringMatching(/no destination.*with mode: alert/s) });
  const [earlierGuard] = files().filter((path) => path.startsWith('code/guard-'));
  const theirs = ['main.tf', 'code/notes.txt', 'other.template.json'];
  for (const path of theirs) write(path, 'theirs');

  expect((await exportAs('cloudformation', 'mode: restore')).code).toBe(0);
  expect(files().filter((path) => path.startsWith('code/guard-'))).toHaveLength(1);
  expect(files().filter((path) => [earlierGuard, 'sg-guardrail.tf'].includes(path))).toEqual([]);
  expect(theirs.map(read)).toEqual(['theirs', 'theirs', 'theirs']);
});

it('warns of a dashboard only where it is asked for and cannot be had', async () => {
  const { exportAs } = project();
  const quiet = { code: 0, err: expect.not.stringContaining('dashboard') };
  expect(await exportAs('cloudformation', 'dashboard: true')).toMatchObject(quiet);
  expect(await exportAs('cloudformation', ORGANIZATION)).toMatchObject(quiet);
  expect(await exportAs('cloudformation', `${ORGANIZATION}dashboard: true`)).toMatchObject({
    code: 0,
    err: expect.stringContaining('warning: dashboard has no effect in an organization'),
  });
});

it.each([
  ['install.template.json', 'theirs'],
  ['sg-guardrail.json', 'theirs'],
  ['sg-guardrail.json', '{ "files": ["../policy.yaml"] }'],
])('writes nothing where %s is not ours: %s', async (path, contents) => {
  const { out, exportAs, files, write, read } = project();
  mkdirSync(out);
  write(path, contents);
  expect(await exportAs('cloudformation', '')).toMatchObject({
    code: 2,
    printed: '',
    err: expect.stringContaining(path),
  });
  expect([files(), read(path)]).toEqual([[path], contents]);
});

it("prints an organization's commands in order, with the profile, for a folder of any name", async () => {
  const { out, exportAs } = project('my guardrail');
  const lines = (await exportAs('cloudformation', ORGANIZATION, '--profile', 'security')).printed.trim().split('\n');
  expect(lines.map((line) => /--stack-name \S+|s3:\S+|^account=/.exec(line)[0])).toEqual([
    'account=',
    '--stack-name SgGuardrailCode-us-east-1',
    's3://sg-guardrail-code-$account-us-east-1/',
    '--stack-name SgGuardrailCode-eu-west-1',
    's3://sg-guardrail-code-$account-eu-west-1/',
    '--stack-name SgGuardrailHub',
    '--stack-name SgGuardrailRollout',
  ]);
  expect(lines.filter((line) => !line.includes(' --profile security '))).toEqual([]);
  expect(lines.at(-1)).toContain(`--template-file '${out}/rollout.template.json'`);
});

it.each([
  ['policy.yaml:\n  checks.empty-grup is not a check', 'cloudformation', 'checks: { empty-grup: {} }', []],
  ['policy.yaml:\n  organization.regions[1] is not a region', 'terraform', ORGANIZATION.replace('west', 'wset'), []],
  ['Allowed choices are cloudformation, terraform', 'pulumi', '', []],
  ['--region $(id) is not a region', 'cloudformation', '', ['--region', '$(id)']],
  ['--region does not apply to an organization', 'cloudformation', ORGANIZATION, ['--region', 'eu-west-1']],
  ["Set them in Terraform's provider", 'terraform', '', ['--region', 'eu-west-1']],
  ['takes no --account', 'cloudformation', '', ['--account', '222233334444']],
  ['takes no --stack', 'cloudformation', '', ['--stack', 'Other']],
  ['no JSON output', 'cloudformation', '', ['--json']],
])('says %j, and writes nothing', async (message, format, settings, flags) => {
  const { out, exportAs } = project();
  expect(await exportAs(format, settings, ...flags)).toEqual({
    code: 2,
    printed: '',
    err: expect.stringContaining(message),
  });
  expect(existsSync(out)).toBe(false);
});

it('says so when --out is a file', async () => {
  const { exportAs } = project('policy.yaml');
  expect(await exportAs('terraform', '')).toMatchObject({ code: 2, err: expect.stringContaining('is not a folder') });
});
