import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { PROGRAM } from '../../core/alerts/commands.js';
import { run, scratchFolder } from './programs.js';

const folder = scratchFolder();
const repository = join(folder, 'repository');
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const locked = (name) => `${name}@${JSON.parse(readFileSync(`node_modules/${name}/package.json`, 'utf8')).version}`;

// The work tree as a new repository: it has what is not yet committed, and nothing that was built here.
beforeAll(async () => {
  const files = (await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
  const git = (...args) => run('git', args, { cwd: repository });
  await git('init');
  await git('add', '.');
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '-m', 'Test');
  await run('npm', ['ci', ...QUIET], { cwd: repository });
});

async function packed() {
  await run('npm', ['pack', '--pack-destination', folder], { cwd: repository });
  return join(folder, `sg-guardrail-${version}.tgz`);
}

describe.each([
  { from: 'npm pack', type: 'commonjs', source: packed },
  { from: 'a git URL', type: 'module', source: async () => `git+${pathToFileURL(repository).href}` },
])('installed from $from into an empty $type project', ({ type, source }) => {
  const cwd = join(folder, type);
  const sgGuardrail = (...args) => run(PROGRAM, args, { cwd });
  const tsc = (...args) =>
    run(resolve('node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', '--types', 'node', ...args], { cwd });

  beforeAll(async () => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ private: true, type }));
    await run('npm', ['install', ...QUIET, await source(), locked('aws-cdk-lib'), locked('@types/node')], { cwd });
  });

  it('brings no build tool and no SDK along', () => {
    const installed = readdirSync(join(cwd, 'node_modules'));
    expect(installed).toEqual(expect.arrayContaining(['sg-guardrail', 'constructs']));
    expect(installed.filter((name) => /esbuild|tsx|typescript|@aws-sdk/.test(name))).toEqual([]);
  });

  it("type-checks the docs' app, and synthesizes readable code even under umask 077", async () => {
    cpSync('docs/examples/app.ts', join(cwd, 'app.ts'));
    await tsc('app.ts');
    const synth = [resolve('node_modules/.bin/cdk'), 'synth', '--no-notices', '--app', 'node app.js'];
    await run('sh', ['-c', 'umask 077 && exec "$@"', 'sh', ...synth], { cwd });
    const { Outputs, Resources } = JSON.parse(readFileSync(join(cwd, 'cdk.out/Platform.template.json'), 'utf8'));
    expect(Object.keys(Outputs)).toEqual([
      'ControlFunctionName',
      'ReaderFunctionName',
      'AlertTopicArn',
      'SnapshotBucketName',
    ]);
    const assets = Object.values(Resources)
      .filter(({ Type }) => Type === 'AWS::Lambda::Function')
      .map(({ Metadata }) => join(cwd, 'cdk.out', Metadata['aws:asset:path']))
      .map((asset) => readdirSync(asset).map((file) => [file, statSync(join(asset, file)).mode & 0o777]));
    expect(assets).toEqual(
      Array(5).fill([
        ['index.mjs', 0o644],
        ['settings.json', 0o644],
      ]),
    );
  });

  it("type-checks and synthesizes the docs' organization", async () => {
    cpSync('docs/examples/organization.ts', join(cwd, 'organization.ts'));
    await tsc('--skipLibCheck', 'organization.ts');
    const list = ['list', '--no-notices', '--app', 'node organization.js', '--output', 'organization.out'];
    expect(await run(resolve('node_modules/.bin/cdk'), list, { cwd })).toContain('SgGuardrailRollout');
  });

  it('exports a module', async () => {
    await sgGuardrail('export', '--format', 'terraform', '--out', 'module');
    expect(readFileSync(join(cwd, 'module/sg-guardrail.tf'), 'utf8')).toBe(
      readFileSync('infra/terraform/sg-guardrail.tf', 'utf8'),
    );
  });

  it('has the compiler catch a mistyped check', async () => {
    const app = readFileSync('docs/examples/app.ts', 'utf8').replace("mode: 'alert'", "checks: { 'empty-grup': {} }");
    writeFileSync(join(cwd, 'mistake.ts'), app);
    await expect(tsc('--noEmit', '--skipLibCheck', 'mistake.ts')).rejects.toThrow('empty-grup');
  });

  it('has the parser that --source needs', async () => {
    writeFileSync(join(cwd, 'main.tf'), '\nresource "aws_security_group_rule" "postgres" {}\n');
    const plan = join(repository, 'test/check/fixtures/plan.json');
    await expect(sgGuardrail('check', plan, '--source', '.')).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining('main.tf:2'),
    });
  });

  it('runs the command line', async () => {
    const ssh = { IpProtocol: 'tcp', FromPort: 22, ToPort: 22, IpRanges: [{ CidrIp: '0.0.0.0/0' }] };
    const group = {
      GroupId: 'sg-0123456789abcdef0',
      GroupName: 'bastion',
      IpPermissions: [ssh],
      IpPermissionsEgress: [],
    };
    writeFileSync(join(cwd, 'groups.json'), JSON.stringify({ SecurityGroups: [group] }));
    expect(await sgGuardrail('--help')).toContain('restore');
    await expect(sgGuardrail('check', 'groups.json')).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining('open-to-world'),
    });
  });

  it('runs the demo', async () => {
    expect(await sgGuardrail('demo')).toMatch(/Restored/i);
  });
});

it('runs the command line in a clone after npm ci, by its path and through npx', async () => {
  expect(await run(PROGRAM, ['--help'], { cwd: repository })).toContain('restore');
  const env = { npm_config_cache: join(folder, 'npm-cache') };
  expect(await run('npx', ['--no', '--offline', '--', 'sg-guardrail', '--help'], { cwd: repository, env })).toContain(
    'restore',
  );
});
