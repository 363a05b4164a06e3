import { describe, expect, it } from 'vitest';
import { APP, check, found, OFFICE, unresolved, VPN, WORLD } from './inputs.js';

const UNKNOWN = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';
const SECRET = { '4dabf18193072939515e22adb298388d': '1b47061264138c4ac30d75fd1eb44270', plaintext: `"${VPN}"` };

const state = (type, name, inputs, more = {}) => ({
  urn: `urn:pulumi:dev::shop::${type}::${name}`,
  type,
  inputs,
  ...more,
});
const block = (port, ...cidrBlocks) => ({ protocol: 'tcp', fromPort: port, toPort: port, cidrBlocks });
const group = (inputs = {}, outputs = inputs) =>
  state('aws:ec2/securityGroup:SecurityGroup', 'db', inputs, { id: 'sg-0d', outputs });
const rule = (name, ...ranges) =>
  state('aws:ec2/securityGroupRule:SecurityGroupRule', name, {
    type: 'ingress',
    securityGroupId: 'sg-0d',
    ...block(5432, ...ranges),
  });
const exported = (...resources) => ({ version: 3, deployment: { resources } });
const step = (op, oldState, newState?) => ({ op, urn: (newState ?? oldState).urn, oldState, newState });
const same = (resource) => step('same', resource, resource);
const preview = (...steps) => ({ steps, changeSummary: { same: steps.filter(({ op }) => op === 'same').length } });
const short = (report) => found(report).map((finding) => finding.replace(/urn.*::/, ''));

describe('an export', () => {
  it('counts once a rule that a refresh copied to the outputs of its group', () => {
    expect(check(exported(group({}, { ingress: [block(5432, OFFICE)] }), rule('pg', OFFICE)))).toMatchObject({
      groups: 1,
      rules: 1,
      findings: [],
    });
  });

  it('finds inline rules beside rule resources of either kind', () => {
    const single = state('aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule', 'pg', {
      securityGroupId: 'sg-0d',
      ipProtocol: 'tcp',
      fromPort: 5432,
      toPort: 5432,
      cidrIpv4: VPN,
    });
    for (const separate of [rule('pg', VPN), single]) {
      const report = check(exported(group({ ingress: [block(22, OFFICE)] }), separate));
      expect(short(report)).toEqual(['ownership-conflict db']);
      expect(report.findings[0].fix).toContain('aws.vpc.SecurityGroupIngressRule');
    }
  });

  it('skips a resource that waits to be deleted', () => {
    expect(check(exported(group(), rule('pg', OFFICE), { ...rule('pg', OFFICE), delete: true }))).toMatchObject({
      rules: 1,
      findings: [],
    });
  });

  it('lists a group of the native provider as unresolved', () => {
    const native = state('aws-native:ec2:SecurityGroup', 'db', {});
    expect(unresolved(check(exported(native)))).toEqual([native.urn]);
  });

  it('lists secrets as unresolved and never shows them', () => {
    const report = check(exported(group({ egress: SECRET }, {}), rule('a', SECRET, APP), rule('b', '[secret]')));
    expect(report.unresolved.map(({ reason }) => reason)).toEqual(
      Array(3).fill(expect.stringMatching(/is a secret\.$/)),
    );
    expect(report.rules).toBe(1);
    expect(JSON.stringify(report)).not.toContain(VPN);
  });
});

describe('a preview', () => {
  const [old, longer] = [rule('pg', OFFICE), rule('pg', OFFICE, VPN)];

  it('predicts a failed replace, with or without the replacement steps', () => {
    const next = rule('pg', OFFICE, OFFICE);
    const detailed = [step('delete-replaced', old), step('replace', old, next), step('create-replacement', old, next)];
    for (const steps of [[detailed[1]], detailed]) {
      expect(short(check(preview(same(group()), ...steps)))).toEqual(['failed-replace pg', 'duplicate-peer pg']);
    }
  });

  it('tells a replace that deletes first from one that creates first', () => {
    expect(check(preview(same(group()), step('replace', old, longer)))).toMatchObject({
      findings: [],
      notes: [{ note: 'interruption' }],
    });
    expect(short(check(preview(same(group()), step('replace', { ...old, delete: true }, longer))))).toEqual([
      'duplicate-peer pg',
    ]);
    const detailed = [
      step('create-replacement', old, longer),
      step('replace', old, longer),
      step('delete-replaced', old),
    ];
    expect(short(check(preview(same(group()), ...detailed)))).toEqual(['duplicate-peer pg']);
  });

  it('knows that a renamed resource is created before the old one is deleted', () => {
    expect(
      short(check(preview(same(group()), step('create', undefined, rule('renamed', OFFICE)), step('delete', old)))),
    ).toEqual(['duplicate-peer renamed']);
  });

  it('knows that removing the inline list leaves its rules in the way', () => {
    const report = check(
      preview(step('update', group({ ingress: [block(5432, OFFICE)] }), group()), step('create', undefined, old)),
    );
    expect(report.findings).toMatchObject([
      { check: 'duplicate-peer', message: expect.stringContaining('already in the group') },
    ]);
  });

  it('finds an emptied inline list', () => {
    expect(
      short(check(preview(step('update', group({ ingress: [block(5432, OFFICE)] }), group({ ingress: [] }))))),
    ).toEqual(['empty-group db']);
  });

  it('joins new rules, groups and VPCs through their dependencies', () => {
    const vpc = state('aws:ec2/vpc:Vpc', 'main', { assignGeneratedIpv6CidrBlock: true });
    const db = { ...group({ vpcId: UNKNOWN }), id: undefined, propertyDependencies: { vpcId: [vpc.urn] } };
    const onNew = (name, range, ...dependencies) => {
      const { inputs, ...rest } = rule(name, range);
      return {
        ...rest,
        inputs: { ...inputs, securityGroupId: UNKNOWN },
        propertyDependencies: { securityGroupId: dependencies },
      };
    };
    const resources = [
      vpc,
      db,
      onNew('open', WORLD, db.urn),
      onNew('stray', APP, db.urn, vpc.urn),
      onNew('later', UNKNOWN, db.urn),
    ];
    const report = check(preview(...resources.map((each) => step('create', undefined, each))));
    expect(short(report)).toEqual(['open-to-world open', 'ipv6-twin open']);
    expect(unresolved(report)).toEqual([resources[4].urn, resources[3].urn]);
  });

  it('proves no loss while unchanged resources are left out, and says how to show them', () => {
    const steps = [step('update', group(), group({ tags: { env: 'dev' } })), step('delete', old)];
    expect(short(check(preview(...steps)))).toEqual(['empty-group pg']);
    const report = check({ steps, changeSummary: { same: 4 } });
    expect(report.findings).toEqual([]);
    expect(report.unresolved[0].reason).toContain('--show-sames');
  });
});
