import { describe, expect, it } from 'vitest';
import { block, change, configured, plan, refers, replaced, rule, unchanged } from '../../bench/plans/plans.js';
import { APP, check, found, OFFICE, unresolved, WORLD } from './inputs.js';
import { db, hosts, OTHER, PG, pg } from './terraform-cast.js';

const LIST = 'aws_ec2_managed_prefix_list.admins';
const list = (entries, more = {}) => ({
  id: 'pl-0a',
  address_family: 'IPv4',
  max_entries: 10,
  entry: entries.map((cidr) => ({ cidr })),
  ...more,
});
const toList = (port) => ({ ...rule(port), prefix_list_ids: ['pl-0a'] });
const notesOf = ({ notes }) => notes.map(({ note }) => note).filter((note) => note !== 'undeclared-rules');

describe('the quota', () => {
  const adding = (count, after, ...others) =>
    plan([db(block(5432, ...hosts(count))), change(OTHER, { after }), ...others]);

  it.each([
    ['the 60th range', 59, pg(APP), []],
    ['the 61st range', 60, pg(APP), [`quota ${OTHER}`]],
    ['an IPv6 range beside 60 of IPv4', 60, { ...pg(), ipv6_cidr_blocks: ['2001:db8::/48'] }, []],
    ['an egress rule beside 60 of ingress', 60, { ...pg(APP), type: 'egress' }, []],
    ['a group beside 60 ranges', 60, { ...pg(), self: true }, [`quota ${OTHER}`]],
  ])('judges %s', (_, count, after, expected) => {
    expect(found(check(adding(count, after)))).toEqual(expected);
  });

  it('weighs a prefix list by its maximum size, and one of AWS by its fixed weight', () => {
    expect(found(check(adding(50, toList(443), unchanged(LIST, list([APP])))))).toEqual([]);
    expect(found(check(adding(51, toList(443), unchanged(LIST, list([APP])))))).toEqual([`quota ${OTHER}`]);
    const PrefixLists = [
      { PrefixListId: 'pl-0a', PrefixListName: 'com.amazonaws.global.cloudfront.origin-facing', AddressFamily: 'IPv4' },
    ];
    expect(found(check([adding(6, toList(443)), { PrefixLists }]))).toEqual([`quota ${OTHER}`]);
  });

  it('says when it lacks the size of a list', () => {
    expect(notesOf(check(adding(1, toList(443))))).toEqual(['quota-unknown']);
  });

  it('is a failed replace too where the rules are revoked first', () => {
    const growing = (actions?) => check(plan([db(), replaced(PG, pg(...hosts(58)), pg(...hosts(61)), actions)]));
    expect(found(growing())).toEqual([`quota ${PG}`, `failed-replace ${PG}`]);
    expect(found(growing(['create', 'delete']))).not.toContain(`failed-replace ${PG}`);
  });

  it('counts the old rules too while their replacement is created first', () => {
    const [old, next] = [hosts(80).slice(0, 40), hosts(80).slice(40)];
    expect(found(check(plan([replaced(PG, pg(...old), pg(...next), ['create', 'delete'])])))).toEqual([`quota ${PG}`]);
    expect(found(check(plan([replaced(PG, pg(...old), pg(...next))])))).toEqual([]);
  });

  it('follows rulesPerGroup, and asks for it when a group proves that it is higher', () => {
    expect(found(check(adding(60, pg(APP)), { rulesPerGroup: 100 }))).toEqual([]);
    const report = check(adding(70, pg(APP)));
    expect([found(report), notesOf(report)]).toEqual([[], ['quota-unknown']]);
  });

  it("counts only those of a template's rules that can exist together", () => {
    const rules = (ranges) => ranges.map((CidrIp) => ({ IpProtocol: 'tcp', FromPort: 80, ToPort: 80, CidrIp }));
    const template = (SecurityGroupIngress) => ({
      Conditions: { Prod: { 'Fn::Equals': [{ Ref: 'Stage' }, 'prod'] } },
      Resources: { Web: { Type: 'AWS::EC2::SecurityGroup', Properties: { SecurityGroupIngress } } },
    });
    const all = hosts(80);
    expect(found(check(template({ 'Fn::If': ['Prod', rules(all.slice(0, 40)), rules(all.slice(40))] })))).toEqual([]);
    expect(found(check(template({ 'Fn::If': ['Prod', rules(all.slice(0, 61)), []] })))).toEqual(['quota Web']);
  });
});

describe('SSH from a prefix list', () => {
  const ssh = unchanged(PG, toList(22));
  const entry = (cidr) => ({ prefix_list_id: 'pl-0a', cidr });
  const ENTRY = 'aws_ec2_managed_prefix_list_entry.all';

  it.each([
    ['holds the world', [unchanged(LIST, list([OFFICE, WORLD]))], [`open-to-world ${PG}`], []],
    ['holds only the office', [unchanged(LIST, list([OFFICE]))], [], []],
    [
      'is a data source',
      [unchanged('data.aws_ec2_managed_prefix_list.a', { id: 'pl-0a', entries: [{ cidr: WORLD }] })],
      [`open-to-world ${PG}`],
      [],
    ],
    ['gains the world by an entry resource', [change(ENTRY, { after: entry(WORLD) })], [`open-to-world ${PG}`], []],
    [
      'loses the world by an entry resource',
      [unchanged(LIST, list([WORLD])), change(ENTRY, { before: entry(WORLD) })],
      [],
      [],
    ],
    ['is shown only in part', [unchanged(ENTRY, entry(OFFICE))], [], [PG]],
    [
      'gains an entry that is not known',
      [unchanged(LIST, list([OFFICE])), change(ENTRY, { after: entry(), unknown: { cidr: true } })],
      [],
      [PG],
    ],
    [
      'is looked up, and also given the world',
      [
        unchanged('data.aws_prefix_list.a', { id: 'pl-0a', cidr_blocks: [OFFICE] }),
        change(LIST, { before: list([OFFICE]), after: list([WORLD]) }),
      ],
      [`open-to-world ${PG}`],
      [],
    ],
    ['is not shown', [], [], [PG]],
  ])('that %s', (_, lists, findings, unread) => {
    const report = check(plan([ssh, ...lists]));
    expect([found(report), unresolved(report)]).toEqual([findings, unread]);
  });

  it('does not show its sensitive entries', () => {
    const report = check(plan([ssh, change(LIST, { after: list(['44.0.0.0/8']), sensitive: { entry: true } })]));
    expect([found(report), JSON.stringify(report).includes('44.0')]).toEqual([[`open-to-world ${PG}`], false]);
  });

  it('that is new is followed by its reference', () => {
    const changes = [
      change(LIST, { after: list([WORLD], { id: undefined }), unknown: { id: true } }),
      change(PG, { after: { ...rule(22), prefix_list_ids: [null] }, unknown: { prefix_list_ids: [true] } }),
    ];
    const report = check(
      plan(changes, { resources: [configured(PG, { prefix_list_ids: refers(`${LIST}.id`, LIST) })] }),
    );
    expect([found(report), unresolved(report)]).toEqual([[`open-to-world ${PG}`], []]);
  });

  it('is not unresolved on a port that is not sensitive, or with the check off', () => {
    expect(unresolved(check(plan([unchanged(PG, toList(443))])))).toEqual([]);
    expect(unresolved(check(plan([ssh]), { checks: { 'open-to-world': { action: 'off' } } }))).toEqual([]);
  });
});
