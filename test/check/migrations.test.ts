import { describe, expect, it } from 'vitest';
import {
  block,
  change,
  configured,
  DB,
  group,
  newGroup,
  newRule,
  plan,
  refers,
  replaced,
  rule,
  unchanged,
} from '../../bench/plans/plans.js';
import { APP, check, described, found, OFFICE, permission, unresolved, VPN, WORLD } from './inputs.js';
import { db, hosts, OTHER, PG, pg, SG, SINGLE, single } from './terraform-cast.js';

describe('a rule that two resources hold', () => {
  const all = hosts(5);
  const old = (actions) => change(PG, { before: pg(all[0]), actions });

  it.each([
    ['imported as it is', unchanged(SINGLE, single(all[0]))],
    [
      'imported with a new description',
      change(SINGLE, { before: single(all[0]), after: single(all[0], { description: 'a' }) }),
    ],
  ])('is lost when it is %s and its old resource is deleted, however few rules that is', (_, imported) => {
    const report = check(plan([db(block(5432, ...all)), old(['delete']), imported]));
    expect(report.findings).toMatchObject([
      { check: 'rule-removed', address: PG, severity: 'critical', fix: expect.stringContaining('removed block') },
    ]);
  });

  it('is lost when an inline list revokes it', () => {
    const stripped = change(SG, { before: group(block(5432, ...all)), after: group(block(5432, ...all.slice(1))) });
    expect(found(check(plan([stripped, unchanged(SINGLE, single(all[0]))])))).toEqual([
      `rule-removed ${SG}`,
      `ownership-conflict ${SG}`,
    ]);
  });

  it('is lost in a group of another stack too', () => {
    expect(found(check(plan([old(['delete']), unchanged(SINGLE, single(all[0]))])))).toEqual([`rule-removed ${PG}`]);
  });

  it('stays, and counts once, when the old resource is forgotten', () => {
    const report = check(plan([db(block(5432, all[0])), old(['forget']), unchanged(SINGLE, single(all[0]))]));
    expect(report).toMatchObject({ rules: 1, findings: [], notes: [], unresolved: [] });
  });

  it('is a duplicate when the old resource is forgotten and the new one is not imported', () => {
    const created = change(SINGLE, { after: single(all[0]) });
    expect(check(plan([old(['forget']), created])).findings).toMatchObject([
      {
        check: 'duplicate-peer',
        address: SINGLE,
        severity: 'critical',
        message: expect.stringContaining('already in'),
      },
    ]);
  });

  it('gets the advice to move it only between resources of one type', () => {
    const adviceFor = (taker) => check(plan([old(['delete']), taker])).notes[0].fix;
    expect(adviceFor(change(OTHER, { after: pg(all[0]) }))).toContain('moved block');
    expect(adviceFor(change(SINGLE, { after: single(all[0]) }))).toMatch(/^Import.*removed block/);
  });
});

describe('inline rules', () => {
  const update = (...blocks) =>
    check(plan([change(SG, { before: group(block(5432, OFFICE, VPN)), after: group(...blocks) })]));
  const withText = (description, ...ranges) => ({ ...block(5432, ...ranges), description });

  it('are interrupted by a new description', () => {
    expect(update(withText('staff', OFFICE, VPN))).toMatchObject({ findings: [], notes: [{ note: 'interruption' }] });
  });

  it.each([
    [
      'repeats a range under two descriptions',
      [withText('staff', OFFICE, VPN), withText('office', OFFICE)],
      'duplicate-peer',
    ],
    ['has a description that EC2 rejects', [withText("Ann's", OFFICE), block(5432, VPN)], 'invalid-rule'],
  ])('are a failed replace when the new list %s', (_, blocks, cause) => {
    expect(found(update(...blocks))).toEqual([`failed-replace ${SG}`, `${cause} ${SG}`]);
  });
});

it.each([
  ['an apostrophe in its description', { description: "Ann's" }, 'a description'],
  ['a description of 256 characters', { description: 'a'.repeat(256) }, 'a description'],
  ['an ICMP code with every type', { ip_protocol: 'icmp', from_port: -1, to_port: 0 }, 'code must be -1'],
])('a new rule with %s is invalid, and one that is deployed is not', (_, values, words) => {
  expect(check(plan([change(SINGLE, { after: single(APP, values) })])).findings).toMatchObject([
    { check: 'invalid-rule', message: expect.stringContaining(words) },
  ]);
  expect(check(plan([unchanged(SINGLE, single(APP, values))]))).toMatchObject({
    rules: 1,
    findings: [],
    unresolved: [],
  });
});

describe('a replaced group', () => {
  const replace = (before, actions?) => replaced(SG, before, { name: 'db' }, actions);

  it('is a finding when it is deleted first and has rules, whoever shows them', () => {
    const listing = { SecurityGroups: [described(DB, 'db', permission('tcp', 5432, 5432, APP))] };
    for (const inputs of [
      plan([replace(group(block(5432, APP)))]),
      plan([replace(group()), change(PG, { before: pg(APP) })]),
      [plan([replace(group())]), listing],
    ]) {
      expect(check(inputs).findings).toMatchObject([{ check: 'group-replaced', address: SG, rules: { length: 1 } }]);
    }
  });

  it('is none when it is empty, or its successor comes first', () => {
    expect(found(check(plan([replace(group())])))).toEqual([]);
    expect(found(check(plan([replace(group(block(5432, APP)), ['create', 'delete'])])))).toEqual([]);
  });

  it('does not show the sensitive rules of the old one', () => {
    const secret = change(PG, { before: pg(VPN), sensitive: { cidr_blocks: true } });
    const report = check(plan([replace(group(block(5432, VPN))), secret]));
    expect([found(report), JSON.stringify(report).includes('203.0.113')]).toEqual([[`group-replaced ${SG}`], false]);
  });
});

describe("adopting a VPC's default group", () => {
  const DEFAULT = 'aws_default_security_group.this';
  const self = { IpProtocol: '-1', UserIdGroupPairs: [{ GroupId: DB }] };
  const listing = { SecurityGroups: [described(DB, 'default', self)] };

  it('empties it, which only a listing can show', () => {
    const adoption = plan([newGroup(DEFAULT, { vpc_id: 'vpc-0a' })]);
    expect(check(adoption)).toMatchObject({ findings: [], notes: [{ note: 'default-group' }] });
    expect(check([adoption, listing])).toMatchObject({
      groups: 1,
      findings: [{ check: 'empty-group', groupId: DB }],
      notes: [],
    });
  });

  it('only interrupts the rules that it declares again', () => {
    const ingress = [{ protocol: '-1', from_port: 0, to_port: 0, self: true }];
    const report = check([plan([newGroup(DEFAULT, { vpc_id: 'vpc-0a', ingress }, {})]), listing]);
    expect(report).toMatchObject({ groups: 1, rules: 1, findings: [], notes: [{ note: 'interruption' }] });
  });

  it('is nothing to note in a VPC that is new', () => {
    const vpc = change('aws_vpc.main', { after: {}, unknown: { id: true } });
    const resources = [configured(DEFAULT, { vpc_id: refers('aws_vpc.main.id', 'aws_vpc.main') })];
    expect(check(plan([vpc, newGroup(DEFAULT, {}, { vpc_id: true })], { resources })).notes).toEqual([]);
  });
});

describe('an exclusive list of rule ids', () => {
  const EXCLUSIVE = 'aws_vpc_security_group_rules_exclusive.db';
  const ids = (...ingress_rule_ids) => ({ security_group_id: DB, ingress_rule_ids, egress_rule_ids: [] });
  const held = [
    db(block(5432, APP, OFFICE, VPN)),
    unchanged(SINGLE, single(APP, { security_group_rule_id: 'sgr-0a' })),
  ];

  it('revokes the rules that it does not list', () => {
    expect(check(plan([...held, change(EXCLUSIVE, { after: ids('sgr-0a') })]))).toMatchObject({
      rules: 1,
      findings: [{ check: 'lost-rules', address: EXCLUSIVE, rules: { length: 2 } }],
      unresolved: [],
    });
  });

  it('changes nothing while it lists what EC2 holds', () => {
    const report = check(plan([...held, unchanged(EXCLUSIVE, ids('sgr-0a', 'sgr-0b', 'sgr-0c'))]));
    expect(report).toMatchObject({ rules: 3, findings: [], unresolved: [] });
  });

  it('is unresolved when the input does not say which rule an id is, until a listing of rules does', () => {
    const narrowing = plan([...held, change(EXCLUSIVE, { after: ids('sgr-0b') })]);
    expect(unresolved(check(narrowing))).toEqual([EXCLUSIVE]);
    const office = {
      GroupId: DB,
      SecurityGroupRuleId: 'sgr-0b',
      IsEgress: false,
      IpProtocol: 'tcp',
      FromPort: 5432,
      ToPort: 5432,
      CidrIpv4: OFFICE,
    };
    expect(check([narrowing, { SecurityGroupRules: [office] }])).toMatchObject({
      findings: [{ check: 'lost-rules' }],
      unresolved: [],
    });
  });

  it('is unresolved when a new rule is not in it', () => {
    const added = change(PG, { after: pg('10.9.0.0/24') });
    expect(unresolved(check(plan([...held, added, unchanged(EXCLUSIVE, ids('sgr-0a', 'sgr-0b', 'sgr-0c'))])))).toEqual([
      EXCLUSIVE,
    ]);
  });
});

describe('equal rules whose group is a local', () => {
  const behind = (groups, ...locals) =>
    check(
      plan([...groups.map((address) => newGroup(address)), newRule(PG, 80, APP), newRule(OTHER, 80, APP)], {
        resources: [PG, OTHER].map((address, at) => configured(address, { security_group_id: refers(locals[at]) })),
      }),
    );

  it('clash if it is the same local', () => {
    expect(found(behind([SG], 'local.id', 'local.id'))).toEqual([`duplicate-peer ${OTHER}`]);
  });

  it('are unresolved for two locals, or where the local may hold several new groups', () => {
    for (const report of [behind([SG], 'local.a', 'local.b'), behind([SG, `${SG}2`], 'local.ids', 'local.ids')])
      expect([found(report), unresolved(report)]).toEqual([[], [PG, OTHER]]);
  });
});

it('lists the groups and rules that a plan defers', () => {
  const deferred_changes = [PG, 'aws_instance.web'].map((address) => ({
    resource_change: change(address, { after: {} }),
  }));
  expect(unresolved(check({ ...plan([]), deferred_changes }))).toEqual([PG]);
});

it('reads a plan on each line, and keeps their addresses apart', () => {
  const unit = (range) =>
    JSON.stringify(
      plan([newGroup(SG), newRule(PG, 22, range)], {
        resources: [configured(PG, { security_group_id: refers(`${SG}.id`, SG) })],
      }),
    );
  const report = check(`${unit(APP)}\r\n\r\n${unit(APP)}\r\n${unit(WORLD)}`);
  expect([report.groups, found(report)]).toEqual([3, [`open-to-world ${PG}`]]);
});

describe('rules whose peer is known only at apply', () => {
  const following = (peer, made, sensitive?) => {
    const source = { source_security_group_id: refers(`${peer}.id`, peer) };
    const old = (port) => ({ ...rule(port), source_security_group_id: 'sg-0a' });
    const changes = [
      replaced(PG, old(80), rule(80)),
      ...[OTHER, `${OTHER}2`].map((address, at) => change(address, { before: old(54_321 + at), sensitive })),
    ];
    return check(
      plan([db(), made, ...(sensitive ? changes : [changes[0], replaced(OTHER, old(81), rule(81))])], {
        resources: [PG, OTHER].map((each) => configured(each, source)),
      }),
    );
  };

  it('are no proven loss when a data source may give the same group', () => {
    const lookup = 'data.aws_security_group.app';
    const report = following(lookup, change(lookup, { after: {}, actions: ['read'], unknown: { id: true } }));
    expect([found(report), unresolved(report)]).toEqual([[], [PG]]);
  });

  it('stay hidden if they are sensitive, although their peer is replaced', () => {
    const app = 'aws_security_group.app';
    const report = following(app, replaced(app, { id: 'sg-0a' }, {}), { from_port: true });
    expect([found(report), JSON.stringify(report).includes('54321')]).toEqual([[`lost-rules ${OTHER}`], false]);
  });
});
