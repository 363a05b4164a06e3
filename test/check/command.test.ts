import { spawn } from 'node:child_process';
import { readFileSync, truncateSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { block, change, group, plan, replaced, rule, unchanged } from '../../bench/plans/plans.js';
import { DUAL_STACK_VPC } from '../../sandbox/ec2/network.js';
import { freshAccount, https, ssh } from '../fresh-account.js';
import { described, OFFICE, permission, WORLD } from './inputs.js';
import { run, scratch } from './running.js';

const PLAN = 'test/check/fixtures/plan.json';
const { folder, saved } = scratch();

async function spawned(args, { input = '', env = {}, cwd = '.', preload = [] } = {}) {
  const imports = [import.meta.resolve('tsx'), ...preload].flatMap((module) => ['--import', module]);
  const child = spawn(process.execPath, [...imports, join(process.cwd(), 'cli/main.ts'), 'check', ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  child.stdin.end(input);
  const [out, error, code] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    new Promise((end) => child.on('close', end)),
  ]);
  return { code, out, error };
}

const listing = (name = 'web', range = WORLD) => ({
  SecurityGroups: [described('sg-0a', name, permission('tcp', 22, 22, range))],
});
const noted = plan([
  unchanged('aws_security_group.db', group(block(80, OFFICE))),
  replaced('aws_security_group_rule.a', rule(80, OFFICE), rule(80, OFFICE, '10.0.0.0/8')),
]);
const open =
  'Resources:\n  Web:\n    Type: AWS::EC2::SecurityGroup\n    Properties:\n      SecurityGroupIngress: [{ IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: RANGE }]\n';
const unknown = open.replace('RANGE', '!ImportValue range');

describe('output', () => {
  it('is what the manual shows', async () => {
    const { code, out } = await run([PLAN]);
    expect(code).toBe(1);
    expect(readFileSync('docs/check.md', 'utf8')).toContain(out.replaceAll(PLAN, 'plan.json'));
  });

  it('exits 0 on notes and on unresolved rules, and 2 on the latter under --strict', async () => {
    expect(await run([saved('noted.json', noted)], { strict: true })).toMatchObject({
      code: 0,
      out: expect.stringContaining('1 note'),
    });
    const file = saved('unknown.yaml', unknown);
    expect(await run([file])).toMatchObject({ code: 0, out: expect.stringContaining('1 unresolved') });
    expect(await run([file], { strict: true })).toMatchObject({
      code: 2,
      out: expect.stringContaining('Fn::ImportValue'),
    });
  });

  it("keeps a group's name from steering the terminal or starting a line", async () => {
    const { out } = await run([saved('name.json', listing('web\u001b[2J\n::error::forged'))]);
    expect(out).toContain('sg-0a (web\ufffd[2J ::error::forged)');
  });

  it('is the same for a file with a BOM and CRLF, and for one named twice', async () => {
    for (const content of [readFileSync(PLAN, 'utf8'), open.replace('RANGE', WORLD)]) {
      const clean = await run([saved('saved', content)], { format: 'json' });
      const file = saved('saved', `\ufeff${content.replaceAll('\n', '\r\n')}`);
      expect(await run([file, file], { format: 'json' })).toEqual(clean);
    }
  });

  it('validates as SARIF 2.1.0, with the file and line', async () => {
    const files = [
      PLAN,
      saved('a b.yaml', open.replace('RANGE', WORLD)),
      saved('unknown.yaml', unknown),
      saved('noted.json', noted),
    ];
    const log = JSON.parse((await run(files, { format: 'sarif' })).out);
    const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
    expect(validate(log), JSON.stringify(validate.errors)).toBe(true);
    expect(validate({ ...log, runs: [{ ...log.runs[0], results: [{ level: 'fatal' }] }] })).toBe(false);
    const results = log.runs[0].results.map(({ ruleId, level, locations: [{ physicalLocation: at }] }) => [
      ruleId,
      level,
      at.artifactLocation.uri,
      at.region.startLine,
    ]);
    expect(results).toContainEqual(['failed-replace', 'error', PLAN, 1]);
    expect(results).toContainEqual(['open-to-world', 'error', expect.stringMatching(/a%20b\.yaml$/), 2]);
    expect(results).toContainEqual(['unresolved', 'warning', expect.any(String), 2]);
    expect(results).toContainEqual(['interruption', 'note', expect.any(String), 1]);
  });
});

describe('bad input', () => {
  const aliases = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');
  const loop = {
    Resources: { Web: { Type: 'AWS::EC2::SecurityGroup', Condition: 'A' } },
    Conditions: { A: { Condition: 'A' } },
  };

  it.each([
    ['a binary plan', Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0]), 'terraform show -json PLAN'],
    ['source code', '# db\nresource "aws_security_group" "db" {\n}\n', 'terraform plan -out'],
    ['a plan for people', 'OpenTofu will perform the following actions:\n', 'terraform show -json'],
    ['the streamed log', '{"@level":"info"}\n{"@level":"info"}\n', 'log that `plan -json` streams'],
    ['a change set', { ChangeSetName: 'next', Changes: [] }, 'aws cloudformation get-template'],
    ['a serverless.yml', 'service: shop\nprovider:\n  name: aws\n', 'serverless package'],
    [
      'a second line that is cut short',
      `${JSON.stringify(noted)}\n{"format_version":`,
      'Line 2 is JSON that is cut short',
    ],
    ['a second line that is no plan', `${JSON.stringify(noted)}\n{"name":"a"}`, 'input:2 is in no format'],
    ['a raw state', { version: 4, lineage: 'a', resources: [] }, 'raw Terraform state'],
    ['show with nothing to show', { format_version: '1.0' }, 'no plan and no state'],
    ['a plan that failed', { ...noted, errored: true }, 'plan that failed'],
    ['a preview that failed', { steps: [], diagnostics: [{ severity: 'error' }] }, 'preview that failed'],
    ['truncated JSON', JSON.stringify(noted).slice(0, 300), 'cut short'],
    ['JSON with text after it', `${JSON.stringify(noted)}\nDone`, 'not valid JSON at line 2'],
    ['an empty file', '\r\n', 'is empty'],
    ['UTF-16', Buffer.from(`\ufeff${JSON.stringify(noted)}`, 'utf16le'), "PowerShell's > writes UTF-16"],
    ['an unknown format', { name: 'package' }, 'no format that check knows'],
    ['a listing cut down by --query', { SecurityGroups: [{ GroupId: 'sg-0a' }] }, 'SecurityGroups.0.IpPermissions'],
    ['a malformed plan', { resource_changes: [{ address: 'a', type: 'b' }] }, 'resource_changes.0.change'],
    ['an unknown action', plan([replaced('aws_security_group_rule.a', {}, {}, ['swap'])]), 'does not know'],
    ['an unknown operation', { steps: [{ op: 'swap', urn: 'aws:ec2/securityGroup:SecurityGroup::db' }] }, 'not know'],
    [
      'a port that is no number',
      { SecurityGroups: [described('sg-0a', 'a', { FromPort: 'n/a' })] },
      'expected a number',
    ],
    ['a Markdown fence', `\`\`\`yaml\n${unknown}`, 'line 1: there is a Markdown fence'],
    ['JSON under a comment', '// prod\n{}', 'JSON at line 1: invalid comment'],
    ['a template with no resources', 'AWSTemplateFormatVersion: 2010-09-09\n', 'Resources'],
    ['broken YAML', 'Resources:\n  A: [\n  B: 1\n', 'not valid YAML at line 4: a comma or a closing bracket'],
    ['deep JSON', '['.repeat(1_000_000), 'limit of 200 levels'],
    ['deep YAML', `a: ${'['.repeat(300)}${']'.repeat(300)}`, 'limit of 200 levels'],
    ['deep YAML lists', '- '.repeat(1_000_000), 'limit of 200 levels'],
    ['several YAML documents', `${unknown}---\n${unknown}`, 'several YAML documents'],
    ['large YAML', 'a: b\n'.repeat(1_000_000), 'limit of 4 MB'],
    ['aliases that multiply', `a0: &a0 [x]\n${aliases}`, 'aliases'],
    ['an alias within itself', 'Resources: &a { B: *a }', 'aliases'],
    ['a condition within itself', loop, 'refers to itself'],
  ])('%s exits 2, with no report on the other files', async (_, content, cause) => {
    expect(await run([PLAN, saved('input', content)])).toEqual({
      code: 2,
      out: '',
      error: expect.stringContaining(cause),
    });
  });

  it('names every file that it cannot open', async () => {
    const huge = saved('huge.json', '{');
    truncateSync(huge, 129 * 1024 * 1024);
    const { code, error } = await run([join(folder, 'missing.json'), folder, huge]);
    expect(code).toBe(2);
    expect(error).toMatch(/missing\.json does not exist.*\n.*is a folder.*\n.*limit of 128 MB/);
  });

  it('does not quote the text around a fault in JSON', async () => {
    const { code, error } = await run([saved('secret.json', '{"password": hunter2}')]);
    expect([code, error.includes('hunter2')]).toEqual([2, false]);
  });

  it('exits 2 with no file, and on settings that are wrong or missing', async () => {
    expect(await run([])).toMatchObject({ code: 2, error: expect.stringContaining('--live') });
    const policy = saved('policy.yaml', 'checks: { empty-grup: { action: alert } }');
    expect(await run([PLAN], { policy })).toMatchObject({ code: 2, error: expect.stringContaining('empty-group') });
    expect(await run([PLAN], { policy: join(folder, 'none.yaml') })).toMatchObject({ code: 2, out: '' });
  });
});

describe('the real command', () => {
  it("reads standard input and the folder's guardrail.yaml, pipes a long report whole, and loads no SDK or CDK", async () => {
    saved('guardrail.yaml', 'checks: { open-to-world: { sensitivePorts: [8080] } }');
    const hook = `export const resolve = (name, context, next) => { if (/^(@aws-sdk|@smithy|aws-cdk|constructs)/.test(name)) throw new Error(name); return next(name, context); };`;
    const preload = [
      saved(
        'preload.mjs',
        `import { register } from 'node:module'; register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});`,
      ),
    ];
    const SecurityGroups = Array.from({ length: 2000 }, (_, n) =>
      described(`sg-${n}`, 'web', permission('tcp', 8080, 8080, WORLD)),
    );
    const { code, out, error } = await spawned(['-', '--format', 'json'], {
      input: JSON.stringify({ SecurityGroups }),
      cwd: folder,
      preload,
    });
    expect([code, error]).toEqual([1, '']);
    expect(JSON.parse(out).findings).toHaveLength(2000);
  });

  it('reads an account with two read-only permissions, and names the one that it lacks', async () => {
    const account = await freshAccount({ deploy: false, realTime: true });
    const bastion = account.seed({ name: 'bastion', ingress: [ssh(WORLD)] });
    const site = account.seed({ name: 'site', vpcId: DUAL_STACK_VPC, ingress: [https(WORLD)] });
    account.ec2.paging.pageSize = 1;
    const as = (...Action) => ({
      env: account.environment({
        who: 'reader',
        name: `reader${Action.length}`,
        policy: [{ Effect: 'Allow', Action, Resource: '*' }],
      }),
    });

    const { code, out } = await spawned(
      ['--live', '--format', 'json'],
      as('ec2:DescribeSecurityGroups', 'ec2:DescribeVpcs'),
    );
    expect(code).toBe(1);
    expect(JSON.parse(out).findings).toMatchObject([
      { check: 'open-to-world', groupId: bastion.id },
      { check: 'ipv6-twin', groupId: site.id },
    ]);
    expect(await spawned(['--live'], as('ec2:DescribeSecurityGroups'))).toEqual({
      code: 3,
      out: '',
      error: expect.stringContaining('ec2:DescribeVpcs'),
    });
  });

  it("looks into the account's prefix lists where it may, and says when a plan is for another account", async () => {
    const account = await freshAccount({ deploy: false, realTime: true });
    const everyone = account.ec2.groups.network.addPrefixList(60, 'ipv4', [WORLD]);
    const { id } = account.seed({ ingress: [ssh(everyone)] });
    const adding = change('aws_security_group_rule.a', { after: { ...rule(80, OFFICE), security_group_id: id } });
    const file = saved('live.json', plan([adding, unchanged('aws_security_group.db', group())]));
    const live = async (env) => JSON.parse((await spawned([file, '--live', '--format', 'json'], { env })).out);
    const elsewhere = { address: 'aws_security_group.db', reason: expect.stringContaining('Check --region') };

    expect(await live(account.environment())).toMatchObject({
      findings: [{ check: 'quota' }, { check: 'open-to-world' }],
      unresolved: [elsewhere],
    });
    const policy = [{ Effect: 'Allow', Action: ['ec2:DescribeSecurityGroups', 'ec2:DescribeVpcs'], Resource: '*' }];
    expect(await live(account.environment({ who: 'reader', name: 'reader', policy }))).toMatchObject({
      findings: [],
      unresolved: [elsewhere, { reason: expect.stringContaining('prefix list') }],
    });
  });
});
