import { describe, expect, it } from 'vitest';
import { largePlan } from '../../bench/plans/large-plan.js';
import {
  block,
  change,
  configured,
  DB,
  group,
  plan,
  refers,
  replaced,
  rule,
  unchanged,
} from '../../bench/plans/plans.js';
import { ruleText } from '../../core/rules/rule-text.js';
import { ALWAYS_TWIN, APP, check, described, found, OFFICE, permission, unresolved, VPN, WORLD } from './inputs.js';
import { db, OTHER, PG, pg, SG } from './terraform-cast.js';

const inline = (...blocks) => ({ resources: [configured(SG, { ingress: { constant_value: blocks } })] });

describe('a replaced rule resource', () => {
  it.each([
    ['repeats an address', [OFFICE, VPN, OFFICE]],
    ['repeats an address in another spelling', [OFFICE, '198.51.100.77/24']],
    ['has an address that is no range', [OFFICE, '203.0.113.0/33']],
  ])('is a failed replace when its list %s', (_, ranges) => {
    const report = check(plan([db(block(5432, OFFICE)), replaced(PG, pg(OFFICE), pg(...ranges))]));
    expect(report.findings[0]).toMatchObject({ check: 'failed-replace', address: PG, group: SG, groupId: DB });
    expect(report.findings[0].rules.map(ruleText)).toEqual([`tcp 5432 from ${OFFICE}`]);
    expect(report.notes).toEqual([]);
  });

  it('is a failed replace when someone added the new address by hand', () => {
    const report = check(plan([db(block(5432, OFFICE, VPN)), replaced(PG, pg(OFFICE), pg(OFFICE, VPN))]));
    expect(found(report)).toEqual([`failed-replace ${PG}`, `duplicate-peer ${PG}`]);
    expect(report.findings[1].message).toContain('is already in the group');
  });

  it('is a failed replace when its list becomes empty', () => {
    const report = check(
      plan([db(block(5432, OFFICE)), replaced(PG, pg(OFFICE), pg())], { resources: [configured(PG, {})] }),
    );
    expect(found(report)).toEqual([`failed-replace ${PG}`, `empty-group ${PG}`, `invalid-rule ${PG}`]);
  });

  it('is no failed replace when it only overlaps another rule, which EC2 accepts', () => {
    const wide = { ...pg(VPN), from_port: 5000, to_port: 6000 };
    const report = check(plan([db(), unchanged(OTHER, wide), replaced(PG, pg(OFFICE), pg(OFFICE, VPN))]));
    expect(found(report)).toEqual([`duplicate-peer ${PG}`]);
  });

  it('gets a note, and no finding, when it interrupts rules that stay', () => {
    const report = check(plan([db(block(5432, OFFICE)), replaced(PG, pg(OFFICE), pg(OFFICE, VPN))]));
    expect(report.findings).toEqual([]);
    expect(report.notes).toMatchObject([
      { note: 'interruption', address: PG, fix: expect.stringContaining('aws_vpc_security_group_ingress_rule') },
    ]);
  });

  it('clashes with its own old rules under create_before_destroy', () => {
    const first = (...ranges) =>
      check(plan([db(block(5432, OFFICE)), replaced(PG, pg(OFFICE), pg(...ranges), ['create', 'delete'])]));
    expect(found(first(OFFICE, VPN))).toEqual([`duplicate-peer ${PG}`]);
    expect(first(VPN)).toMatchObject({ findings: [], notes: [] });
  });

  it('gets a note when a rename hands its rule to another resource', () => {
    const report = check(
      plan([db(block(5432, OFFICE)), change(PG, { before: pg(OFFICE) }), change(OTHER, { after: pg(OFFICE) })]),
    );
    expect(report).toMatchObject({ rules: 1, findings: [], notes: [{ note: 'handover', address: OTHER }] });
  });
});

describe('duplicates', () => {
  it('names the new resource, across resource types and spellings', () => {
    const single = 'aws_vpc_security_group_ingress_rule.pg';
    const after = {
      security_group_id: DB,
      ip_protocol: '6',
      from_port: 5432,
      to_port: 5432,
      cidr_ipv6: '2001:DB8:0::/48',
    };
    const old = { ...pg(), ipv6_cidr_blocks: ['2001:db8::/48'] };
    const report = check(plan([db(), change(single, { after }), unchanged(PG, old)]));
    expect(report.findings).toMatchObject([{ check: 'duplicate-peer', address: single, related: [{ address: PG }] }]);
  });

  it("sees that self and the group's own id are one peer", () => {
    const byId = { ...pg(), source_security_group_id: `111122223333/${DB}` };
    expect(found(check(plan([db(), unchanged(PG, { ...pg(), self: true }), change(OTHER, { after: byId })])))).toEqual([
      `duplicate-peer ${OTHER}`,
    ]);
  });

  it('reports a repeat as such behind a wider rule', () => {
    const all = { ...rule(0, OFFICE), protocol: '-1' };
    const report = check(plan([db(), unchanged(OTHER, all), change(PG, { after: pg(OFFICE, OFFICE) })]));
    expect(report.findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('declared twice'),
      expect.stringContaining('overlaps'),
    ]);
  });

  it('counts once a rule that also shows in the computed ingress of its group', () => {
    const report = check(
      plan([db(block(5432, OFFICE)), unchanged(PG, pg(OFFICE))], { resources: [configured(SG, {})] }),
    );
    expect(report).toMatchObject({ groups: 1, rules: 1, findings: [], notes: [], unresolved: [] });
  });
});

describe('ownership', () => {
  const added = change(PG, { after: pg(VPN) });

  it('finds inline rules and a rule resource in one direction', () => {
    const report = check(plan([db(block(22, OFFICE)), added], inline(block(22, OFFICE))));
    expect(report.findings).toMatchObject([{ check: 'ownership-conflict', address: SG, related: [{ address: PG }] }]);
  });

  it('leaves alone inline ingress with separate egress, and a rule resource that is being removed', () => {
    const others = [change(PG, { after: { ...pg(VPN), type: 'egress' } }), change(OTHER, { before: pg(VPN) })];
    expect(found(check(plan([db(block(22, OFFICE)), ...others], inline(block(22, OFFICE)))))).toEqual([]);
  });

  it('leaves alone an inline list under ignore_changes', () => {
    const report = check(
      plan([db(block(22, OFFICE), block(5432, VPN)), unchanged(PG, pg(VPN))], inline(block(22, OFFICE))),
    );
    expect(report).toMatchObject({ rules: 2, findings: [] });
  });

  it('knows dynamic blocks by the update, and predicts what that revokes', () => {
    const update = change(SG, {
      before: group(block(22, OFFICE), block(5432, VPN, APP)),
      after: group(block(22, OFFICE)),
    });
    expect(found(check(plan([update, unchanged(PG, pg(VPN, APP))])))).toEqual([
      `lost-rules ${SG}`,
      `ownership-conflict ${SG}`,
    ]);
  });

  it('gives a note where unchanged dynamic blocks cannot be told from rules of others', () => {
    expect(check(plan([db(block(22, OFFICE)), added]))).toMatchObject({
      findings: [],
      notes: [{ note: 'undeclared-rules', address: PG }],
    });
  });
});

describe('losses', () => {
  const removal = change(PG, { before: pg(OFFICE, VPN) });

  it('finds a group that stays and loses everything', () => {
    expect(found(check(plan([db(block(5432, OFFICE, VPN)), removal])))).toEqual([
      `empty-group ${PG}`,
      `lost-rules ${PG}`,
    ]);
  });

  it('finds an emptied default group', () => {
    const address = 'aws_default_security_group.default';
    expect(found(check(plan([change(address, { before: group(block(443, APP)), after: group() })])))).toEqual([
      `empty-group ${address}`,
    ]);
  });

  it('is no loss when a wider rule takes over, or when the resource is only forgotten', () => {
    const held = db(block(5432, OFFICE, VPN));
    const wider = change(OTHER, { after: pg('192.0.0.0/4') });
    expect(found(check(plan([held, removal, wider]), { checks: { 'open-to-world': { action: 'off' } } }))).toEqual([]);
    expect(check(plan([held, change(PG, { before: pg(OFFICE, VPN), actions: ['forget'] })]))).toMatchObject({
      rules: 2,
      findings: [],
    });
  });

  it('is no loss when the group itself goes', () => {
    const before = group(block(5432, OFFICE, VPN));
    expect(check(plan([change(SG, { before }), removal]))).toMatchObject({ findings: [], unresolved: [] });
    expect(check(plan([replaced(SG, before, { name: 'db2' }, ['create', 'delete']), removal]))).toMatchObject({
      groups: 1,
      findings: [],
      unresolved: [],
    });
  });

  it('is no loss when rules follow a peer group that is replaced', () => {
    const app = 'aws_security_group.app';
    const from = (port) => ({ ...rule(port), source_security_group_id: 'sg-0a' });
    const source = { source_security_group_id: refers(`${app}.id`, app) };
    const changes = [
      db(),
      replaced(app, { id: 'sg-0a' }, {}),
      replaced(PG, from(5432), rule(5432)),
      replaced(OTHER, from(6432), rule(6432)),
    ];
    const report = check(plan(changes, { resources: [configured(PG, source), configured(OTHER, source)] }));
    expect(report).toMatchObject({ rules: 2, findings: [], notes: [], unresolved: [] });
  });

  it('does not guess when the new list is unknown', () => {
    const next = change(PG, {
      before: pg(OFFICE, VPN),
      after: { ...pg(), cidr_blocks: undefined },
      actions: ['delete', 'create'],
      unknown: { cidr_blocks: true },
    });
    const report = check(plan([db(block(5432, OFFICE, VPN)), next]));
    expect(report.findings).toEqual([]);
    expect(report.unresolved.map(({ reason }) => reason)).toEqual([
      'The IPv4 range of an ingress rule on port 5432 is not known until apply.',
      'The group may lose 2 ingress rules, but what takes their place is not known.',
    ]);
  });

  it('proves neither a loss nor a missing twin on a group of another stack, until a listing shows the rest', () => {
    const partial = plan([removal, change(OTHER, { after: { ...rule(443, WORLD), type: 'ingress' } })]);
    expect(found(check(partial, ALWAYS_TWIN))).toEqual([]);
    expect(unresolved(check(partial, ALWAYS_TWIN))).toEqual([PG, OTHER]);
    const listing = { SecurityGroups: [described(DB, 'db', permission('tcp', 5432, 5432, OFFICE, VPN))] };
    expect(found(check([partial, listing], ALWAYS_TWIN))).toEqual([`lost-rules ${PG}`, `ipv6-twin ${OTHER}`]);
  });
});

it('finds ports on a protocol that has none', () => {
  const report = check(
    plan([
      db(),
      change(PG, { after: { ...pg(APP), protocol: 'all' } }),
      change(OTHER, { after: { ...rule(0, VPN), protocol: '-1' } }),
    ]),
  );
  expect(report.findings).toMatchObject([
    { check: 'ignored-ports', address: PG, askedPorts: { fromPort: 5432, toPort: 5432 } },
  ]);
});

it('judges sensitive values and never shows them', () => {
  const sensitive = { cidr_blocks: [true] };
  const report = check(
    plan([
      db(block(5432, VPN)),
      change(PG, { before: pg(VPN), after: pg(VPN, VPN, '203.0.113.0/99'), actions: ['delete', 'create'], sensitive }),
    ]),
  );
  expect(found(report)).toEqual([`failed-replace ${PG}`, `duplicate-peer ${PG}`, `invalid-rule ${PG}`]);
  expect(JSON.stringify(report)).not.toContain('203.0.113');
});

describe('a state', () => {
  const resource = (address, values, mode = 'managed') => ({
    address,
    mode,
    type: /aws_\w+/.exec(address)[0],
    name: 'x',
    values,
  });
  const resources = [resource(SG, group(block(22, WORLD))), resource(PG, { id: 'sgrule-1', ...rule(22, WORLD) })];
  const state = {
    format_version: '1.0',
    values: { root_module: { child_modules: [{ address: 'module.db', resources }] } },
  };

  it('is checked as it stands', () => {
    expect(check(state)).toMatchObject({ groups: 1, rules: 1, findings: [{ check: 'open-to-world', address: PG }] });
  });

  it('counts once beside a plan of the same deployment', () => {
    const narrowing = plan([db(block(22, WORLD)), replaced(PG, rule(22, WORLD), rule(22, OFFICE))]);
    expect(check([state, narrowing])).toMatchObject({ groups: 1, rules: 1, findings: [] });
  });

  it("tells a plan, through a data source, that the group's VPC is dual-stack", () => {
    const vpc = resource('data.aws_vpc.main', { id: 'vpc-0a', ipv6_cidr_block: '2001:db8::/56' }, 'data');
    const prior_state = { values: { root_module: { resources: [vpc] } } };
    expect(found(check({ ...plan([db(block(443, WORLD))]), prior_state }))).toEqual([`ipv6-twin ${SG}`]);
  });
});

it.each([1, 40])('reads every rule of a large plan with %i groups', (groups) => {
  expect(check(largePlan({ rules: 2000, groups }))).toMatchObject({
    groups,
    rules: 2000,
    findings: [],
    unresolved: [],
  });
});

it('lists the resource types that it does not read', () => {
  const addresses = ['awscc_ec2_security_group_ingress.db', 'aws_db_security_group.classic'];
  expect(unresolved(check(plan(addresses.map((address) => change(address, { after: {} })))))).toEqual([addresses[0]]);
});
