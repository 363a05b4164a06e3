import { expect, it } from 'vitest';
import { APP, IPV4_VPC, OFFICE, VPN, WORKERS } from '../sandbox/index.js';
import { openTofuProject } from './opentofu.js';
import { run } from './programs.js';

const start = openTofuProject();

const postgresFrom = (ranges) => `
  protocol    = "tcp"
  from_port   = 5432
  to_port     = 5432
  cidr_blocks = ${JSON.stringify(ranges)}`;

const securityGroup = (name, inline) => `resource "aws_security_group" "${name}" {
  name   = "${name}"
  vpc_id = "${IPV4_VPC}"
  ${inline ? `ingress {${postgresFrom(inline)}\n}` : ''}
}`;

const ruleList = (name, ranges) => `resource "aws_security_group_rule" "${name}" {
  security_group_id = aws_security_group.${name}.id
  type              = "ingress"${postgresFrom(ranges)}
}`;

const singleRule = (name, label, range) => `resource "aws_vpc_security_group_ingress_rule" "${label}" {
  security_group_id = aws_security_group.${name}.id
  ip_protocol       = "tcp"
  from_port         = 5432
  to_port           = 5432
  cidr_ipv4         = "${range}"
}`;

const peersOf = (group) => new Set(group.ingress().map(({ peer }) => peer));

it('restores what a failed apply emptied, and both ways on that the alert names lead to a good apply', async () => {
  const { account, apply, group } = await start();
  const both = (ranges) => ['orders', 'billing'].flatMap((name) => [securityGroup(name), ruleList(name, ranges)]);
  await apply(...both([OFFICE, VPN]));
  const [orders, billing] = [group('orders'), group('billing')];
  for (const db of [orders, billing]) db.setInUse(true);
  await account.settle();

  await expect(apply(...both([OFFICE, VPN, APP, OFFICE]))).rejects.toThrow('same permission');
  await account.settle();
  for (const db of [orders, billing]) {
    expect(peersOf(db)).toEqual(new Set([OFFICE, VPN]));
    expect(account.alerts().filter(({ groupId }) => groupId === db.id)).toMatchObject([
      { outcome: 'restored', findings: expect.arrayContaining([expect.objectContaining({ check: 'failed-replace' })]) },
    ]);
  }
  expect(account.writes().map(({ action }) => action)).toEqual(Array(2).fill('AuthorizeSecurityGroupIngress'));
  const mailAbout = ({ id }) => account.emails().find(({ subject }) => subject.includes(id)).body;
  const [ordersMail, billingMail] = [mailAbout(orders), mailAbout(billing)];
  const restored = account.alerts().find(({ groupId }) => groupId === orders.id).changes.added;
  account.forget();

  // For orders: import the rules under their new ids.
  for (const { id } of restored) expect(ordersMail).toContain(id);
  const imports = restored.flatMap(({ id, peer }) => [
    singleRule('orders', id, peer.cidr),
    `import {\n to = aws_vpc_security_group_ingress_rule.${id}\n id = "${id}"\n}`,
  ]);

  // For billing: pause, revoke with the printed line, and apply again.
  const [, groupId, minutes] = /sg-guardrail pause (\S+) --minutes (\d+)/.exec(billingMail);
  await account.control({ action: 'pause', groupId, minutes: Number(minutes) });
  const [, revoke] = /aws (ec2 revoke-security-group-ingress .*)/.exec(billingMail);
  await run('aws', revoke.split(' '), { env: account.environment() });
  await account.advance(120);
  expect(billing.ingress()).toEqual([]);

  const output = await apply(
    securityGroup('orders'),
    ...imports,
    singleRule('orders', 'app', APP),
    securityGroup('billing'),
    ruleList('billing', [OFFICE, VPN, APP]),
  );
  expect(output).toContain('2 imported, 2 added, 0 changed, 0 destroyed');
  await account.advance(2 * Number(minutes) * 60);
  for (const db of [orders, billing]) expect(peersOf(db)).toEqual(new Set([OFFICE, VPN, APP]));
  expect(account.requests({ who: 'terraform', action: /^Revoke/ })).toEqual([]);
  expect(account.writes()).toEqual([]);
  expect((await account.control({ action: 'status' })).open).toEqual([]);
});

it('names the conflict when inline rules and a rule resource undo each other at every apply', async () => {
  const { account, apply, group } = await start();
  const hasWorkers = [];
  for (let applies = 0; applies < 3; applies++) {
    expect(account.alerts()).toEqual([]);
    await apply(securityGroup('db', [OFFICE, VPN]), ruleList('db', [WORKERS]));
    group('db').setInUse(true);
    hasWorkers.push(peersOf(group('db')).has(WORKERS));
    await account.advance(3600);
  }
  expect(hasWorkers).toEqual([true, false, true]);
  expect(account.alerts()).toMatchObject([
    { outcome: 'alerted', findings: [{ check: 'ownership-conflict', rules: [{ peer: { cidr: WORKERS } }] }] },
  ]);
  expect(account.writes()).toEqual([]);
});

it('leaves a healthy apply, change and destroy alone', async () => {
  const { account, apply, destroy, group } = await start();
  const everyKind = (ranges) => [
    securityGroup('inline', ranges),
    securityGroup('listed'),
    ruleList('listed', ranges),
    securityGroup('single'),
    singleRule('single', 'only', ranges.at(-1)),
  ];
  await apply(...everyKind([OFFICE, VPN]));
  const groups = ['inline', 'listed', 'single'].map(group);
  for (const each of groups) each.setInUse(true);
  await account.settle();

  await apply(...everyKind([OFFICE, VPN, APP]));
  await account.settle();
  for (const each of groups) {
    expect(peersOf(each)).toContain(APP);
    const { snapshots } = await account.control({ action: 'history', groupId: each.id });
    expect(snapshots.length).toBeGreaterThan(1);
    each.setInUse(false);
  }

  await destroy();
  await account.settle();
  expect(groups.filter(({ exists }) => exists)).toEqual([]);
  expect(account.writes()).toEqual([]);
  expect(account.alerts()).toEqual([]);
  expect(account.deadLetters()).toEqual([]);
});
