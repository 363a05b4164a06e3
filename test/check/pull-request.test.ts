import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { block, change, plan, replaced, rule, unchanged } from '../../bench/plans/plans.js';
import { APP, described, found, permission, unresolved, VPN, WORLD } from './inputs.js';
import { reported, run, scratch } from './running.js';
import { db, OTHER, PG, pg } from './terraform-cast.js';

const { folder, saved } = scratch();
const planOf = (...changes) => saved('plan.json', plan(changes));
const failing = ({ findings }) => found({ findings: findings.filter(({ excused }) => !excused) });
const oldSsh = unchanged(PG, rule(22, WORLD));

describe('a baseline', () => {
  const baseline = join(folder, 'baseline.json');
  const against = async (before, after) => {
    expect((await run([planOf(...before)], { writeBaseline: baseline })).code).toBe(0);
    return reported([planOf(...after)], { baseline });
  };

  it('counts what it holds, and does not fail on it', async () => {
    expect(await against([oldSsh], [oldSsh])).toMatchObject({ code: 0, findings: [{ excused: 'baseline' }] });
    expect((await run([planOf(oldSsh)], { baseline })).out).toBe(
      'Checked 0 groups and 1 rule: 1 finding (1 in the baseline).\n',
    );
  });

  it.each([
    ['another rule of the same resource', [replaced(PG, rule(22, WORLD), rule(3389, WORLD))], PG],
    [
      'the same rule in another resource',
      [oldSsh, change(OTHER, { after: { ...rule(22, WORLD), security_group_id: 'sg-0e' } })],
      OTHER,
    ],
  ])('does not excuse %s', async (_, after, address) => {
    const report = await against([oldSsh], after);
    expect([report.code, failing(report)]).toEqual([1, [`open-to-world ${address}`]]);
  });

  it('follows a moved block', async () => {
    expect((await against([oldSsh], [{ ...unchanged(OTHER, rule(22, WORLD)), previous_address: PG }])).code).toBe(0);
  });

  it('holds no sensitive value, and excuses only as many such findings as it had', async () => {
    const secret = (...ranges) => change(PG, { after: rule(22, ...ranges), sensitive: { cidr_blocks: true } });
    const report = await against([secret('44.0.0.0/8')], [secret('44.0.0.0/8', '45.0.0.0/8')]);
    expect([report.findings.length, failing(report).length]).toEqual([2, 1]);
    expect(readFileSync(baseline, 'utf8')).not.toContain('44.0');
  });

  it('is the same with a BOM and CRLF', async () => {
    await against([oldSsh], []);
    const resaved = saved('resaved.json', `\ufeff${readFileSync(baseline, 'utf8').replaceAll('\n', '\r\n')}`);
    expect((await run([planOf(oldSsh)], { baseline: resaved })).code).toBe(0);
  });

  it.each([
    ['of another version', { version: 2, baseline: [] }, 'has version 2, and this sg-guardrail reads version 1'],
    ['that is a report', { version: 1, findings: [] }, 'is some other file'],
    [
      'with an entry that lacks its rule',
      { version: 1, baseline: [{ check: 'quota', address: 'a' }] },
      'baseline.0.rule',
    ],
    ['with the marks of a merge conflict', '{\n<<<<<<< HEAD\n}', 'not valid JSON at line 2'],
  ])('%s is refused', async (_, content, cause) => {
    const result = await run([planOf(oldSsh)], { baseline: saved('bad.json', content) });
    expect(result).toEqual({ code: 2, out: '', error: expect.stringContaining(cause) });
  });

  it('is never written over another file', async () => {
    const file = planOf(oldSsh);
    expect(await run([file], { writeBaseline: file })).toMatchObject({
      code: 2,
      error: expect.stringContaining('no baseline'),
    });
    expect(JSON.parse(readFileSync(file, 'utf8'))).toHaveProperty('resource_changes');
  });
});

describe('--new-only', () => {
  const LIST = 'aws_ec2_managed_prefix_list.admins';
  const list = (cidr) => ({ id: 'pl-0a', entry: [{ cidr }] });
  const secret = { sensitive: { cidr_blocks: true }, actions: ['delete', 'create'] };

  it.each([
    ['an old finding beside a new rule', [oldSsh, change(OTHER, { after: pg(APP) })], []],
    [
      'an old rule in a replaced list',
      [replaced(PG, rule(22, WORLD), rule(22, WORLD, '44.0.0.0/8'))],
      [`open-to-world ${PG}`],
    ],
    [
      'an old rule that passes to another resource',
      [change(PG, { before: rule(22, WORLD) }), change(OTHER, { after: rule(22, WORLD) })],
      [],
    ],
    ['a loss', [db(block(5432, APP)), change(PG, { before: pg(APP) })], [`empty-group ${PG}`]],
    [
      'an old rule whose prefix list gains the world',
      [
        unchanged(PG, { ...rule(22), prefix_list_ids: ['pl-0a'] }),
        change(LIST, { before: list('44.0.0.0/8'), after: list(WORLD) }),
      ],
      [`open-to-world ${PG}`],
    ],
    [
      'a sensitive rule that changes',
      [change(PG, { before: rule(22, WORLD), after: rule(23, WORLD), ...secret })],
      [`open-to-world ${PG}`],
    ],
    [
      'a sensitive rule that does not',
      [change(PG, { before: rule(22, WORLD), after: rule(22, WORLD), ...secret })],
      [],
    ],
    [
      'an old repeat that now fails the deploy',
      [unchanged(OTHER, pg(APP)), replaced(PG, pg(APP), pg(APP, VPN))],
      [`failed-replace ${PG}`, `duplicate-peer ${PG}`],
    ],
  ])('judges %s', async (_, changes, expected) => {
    const report = await reported([planOf(...changes)], { newOnly: true });
    expect([failing(report), report.code]).toEqual([expected, Math.min(1, expected.length)]);
  });

  it('fails a state, which says nothing of a deploy', async () => {
    const resources = [{ address: PG, type: 'aws_security_group_rule', values: rule(22, WORLD) }];
    const state = saved('state.json', { format_version: '1.0', values: { root_module: { resources } } });
    expect(await run([state], { newOnly: true })).toMatchObject({
      code: 1,
      error: expect.stringContaining('count as new'),
    });
  });

  it("does not fail a plan on other groups of the account's listing, but fails a listing alone and says why", async () => {
    const listing = saved('groups.json', {
      SecurityGroups: [described('sg-0e', 'web', permission('tcp', 22, 22, WORLD))],
    });
    expect((await run([planOf(db()), listing], { newOnly: true })).code).toBe(0);
    expect(await run([listing], { newOnly: true })).toMatchObject({
      code: 1,
      error: expect.stringContaining('count as new'),
    });
  });
});

it('--fail-on lists a lower severity and does not fail on it, unless the settings raise it', async () => {
  const file = planOf(change(PG, { after: { ...pg(APP), protocol: '-1' } }));
  expect(await run([file], { failOn: 'warning' })).toMatchObject({ code: 1 });
  expect(await run([file], { failOn: 'critical' })).toMatchObject({
    code: 0,
    out: expect.stringMatching(/ignored-ports.*1 below --fail-on/s),
  });
  const policy = saved('policy.yaml', 'checks: { ignored-ports: { severity: critical } }');
  expect(await run([file], { failOn: 'critical', policy })).toMatchObject({ code: 1 });
  expect(await run([planOf(oldSsh)], { failOn: 'critical' })).toMatchObject({ code: 1 });
});

describe('--before', () => {
  const entry = (CidrIp) => ({ IpProtocol: 'tcp', FromPort: 22, ToPort: 22, CidrIp });
  const web = (...ranges) => ({
    Web: { Type: 'AWS::EC2::SecurityGroup', Properties: { SecurityGroupIngress: ranges.map(entry) } },
  });
  const separate = (name, range, more = {}) => ({
    [name]: {
      Type: 'AWS::EC2::SecurityGroupIngress',
      Properties: { GroupId: { Ref: 'Web' }, ...entry(range) },
      ...more,
    },
  });
  const changing = (old, next, options = {}) =>
    reported([saved('next.json', { Resources: next })], {
      before: saved('old.json', { TemplateBody: { Resources: old } }),
      ...options,
    });

  it.each([
    ['no change', web(APP), web(APP), []],
    ['an emptied list', web(APP), web(), ['empty-group Web']],
    ['a deleted rule resource', { ...web(), ...separate('A', APP) }, web(), ['empty-group A']],
    ['one that is retained', { ...web(), ...separate('A', APP, { DeletionPolicy: 'Retain' }) }, web(), []],
    [
      'a new logical id',
      { ...web(), ...separate('A', APP) },
      { ...web(), ...separate('B', APP) },
      ['duplicate-peer B'],
    ],
    ['a group that goes with its rules', { ...web(APP), ...separate('A', VPN) }, {}, []],
  ])('shows %s', async (_, old, next, expected) => {
    const report = await changing(old, next);
    expect([found(report), unresolved(report)]).toEqual([expected, []]);
  });

  it('does not pass over a deployed rule that it could not read', async () => {
    expect(unresolved(await changing(web(APP, { 'Fn::ImportValue': 'vpn' }), web(APP)))).toEqual(['Web']);
  });

  const withProperties = (Properties) => ({ Web: { Type: 'AWS::EC2::SecurityGroup', Properties } });
  const inDebug = (range) => withProperties({ SecurityGroupIngress: { 'Fn::If': ['Debug', [entry(range)], []] } });

  it("shows the loss of the egress that EC2 gave the group, at the template's first egress rule", async () => {
    const limited = withProperties({ SecurityGroupIngress: [entry(APP)], SecurityGroupEgress: [entry(APP)] });
    expect(found(await changing(web(APP), limited))).toEqual(['lost-rules Web']);
    expect(found(await changing(limited, limited))).toEqual([]);
  });

  it('leaves unresolved a rule that gains a condition, and a peer that is named in another way', async () => {
    const from = (SourceSecurityGroupId) =>
      withProperties({
        SecurityGroupIngress: [22, 23].map((port) => ({
          IpProtocol: 'tcp',
          FromPort: port,
          ToPort: port,
          SourceSecurityGroupId,
        })),
      });
    for (const report of [
      await changing(web(APP), inDebug(APP)),
      await changing(from({ Ref: 'App' }), from({ 'Fn::ImportValue': 'app' })),
    ])
      expect([found(report), unresolved(report)]).toEqual([[], ['Web']]);
    expect(unresolved(await changing(inDebug(APP), inDebug(APP)))).toEqual([]);
  });

  it('takes a finding for new if it used to depend on a condition', async () => {
    expect((await changing(inDebug(WORLD), web(WORLD), { newOnly: true })).code).toBe(1);
    expect((await changing(inDebug(WORLD), inDebug(WORLD), { newOnly: true })).code).toBe(0);
  });

  it('gives --new-only its before', async () => {
    expect((await changing(web(WORLD), web(WORLD), { newOnly: true })).code).toBe(0);
    expect((await changing(web(APP), web(WORLD), { newOnly: true })).code).toBe(1);
  });

  it('names the cause when there is not one template on each side', async () => {
    const template = saved('next.json', { Resources: web(APP) });
    expect((await run([planOf(oldSsh)], { before: template })).error).toContain('exactly one template');
    expect((await run([template], { before: planOf(oldSsh) })).error).toContain('is not a CloudFormation template');
  });
});

describe('Markdown', () => {
  const markdown = async (SecurityGroups) =>
    (await run([saved('groups.json', { SecurityGroups })], { format: 'markdown' })).out;
  const open = (id, name) => described(id, name, permission('tcp', 22, 22, '44.0.0.0/8'));

  it("keeps users' text inside code blocks", async () => {
    const out = await markdown([open('sg-0a', '```\n@everyone [x](http://evil.example) <img src=x>')]);
    expect(out).toMatch(/^### sg-guardrail: 1 finding to fix\n/);
    expect(out.split('\n').filter((line) => line.includes('@everyone'))).toEqual([expect.stringMatching(/^ {4}sg-0a/)]);
    expect(out).toContain('**open-to-world** (critical)\n\n    ');
  });

  it("fits a pull request's comment, and says how much is left out", async () => {
    const out = await markdown(Array.from({ length: 2000 }, (_, n) => open(`sg-${n}`, 'é'.repeat(255))));
    expect(Buffer.byteLength(out)).toBeLessThan(65_536);
    expect(out.match(/^\*\*open/gm).length + Number(/(\d+) more did not fit/.exec(out)[1])).toBe(2000);
  });
});

it('gives each result in SARIF its own fingerprint, which does not depend on the others', async () => {
  const fingerprints = async (...changes) =>
    JSON.parse((await run([planOf(...changes)], { format: 'sarif' })).out).runs[0].results.map(
      ({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash,
    );
  const secret = change(OTHER, { after: rule(23, '44.0.0.0/8', '45.0.0.0/8'), sensitive: { cidr_blocks: true } });
  const all = await fingerprints(secret, oldSsh);
  expect(new Set(all).size).toBe(3);
  expect(all).toContain((await fingerprints(oldSsh))[0]);
});
