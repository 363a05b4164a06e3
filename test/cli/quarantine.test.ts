import { expect, it } from 'vitest';
import { APP, faults, freshAccount, postgres } from '../fresh-account.js';
import { cli, heldLoss, invoked, printed, RULES, withoutPermission } from './shell.js';

const QUARANTINE = 'quarantine orders-db --reason compromised';

async function healthy() {
  const account = await freshAccount();
  return { account, db: await account.group({ name: 'orders-db', ingress: RULES }) };
}

it('shows every rule, asks, revokes them, and prints the way back', async () => {
  const { account, db } = await healthy();
  const { code, out, err } = await cli(account, QUARANTINE, { user: () => 'y\n' });
  expect(err).toMatch(/3 rules to revoke\n( {2}- ingress tcp 5432 from .*\n){2} {2}- egress /);
  expect(err).toContain('Plan for account 111122223333, us-east-1');
  expect([code, out, db.ingress(), db.egress()]).toEqual([0, expect.stringContaining('Revoked 3 rules'), [], []]);

  const released = await cli(account, printed(out, 'To end the quarantine'));
  expect([released.code, db.ingress()]).toEqual([0, []]);
  expect((await cli(account, `${printed(released.out, 'To get its earlier rules back')} --yes`)).code).toBe(0);
  expect([db.ingress(), db.egress().length]).toEqual([RULES, 1]);
  expect((await cli(account, 'release orders-db')).out).toContain('was not in quarantine');
});

it.each([
  ['a no', { user: () => 'n\n' }],
  ['no terminal', {}],
])('changes nothing after %s', async (_case, shell) => {
  const { account } = await healthy();
  expect([(await cli(account, QUARANTINE, shell)).code, invoked(account)]).toEqual([5, []]);
});

it.each([[[]], [['--reason', ' ']]])('needs a reason: %j', async (reason) => {
  const { account } = await healthy();
  const { code, err } = await cli(account, ['quarantine', 'orders-db', '--yes', ...reason]);
  expect([code, err, invoked(account)]).toEqual([2, expect.stringContaining('--reason'), []]);
});

it('is listed by status with its reason as text, and keeps a restore away', async () => {
  const { account, db } = await heldLoss();
  const { code } = await cli(account, ['quarantine', 'orders-db', '--keep-rules', '--reason', 'bad\n\x1b[2Jhost']);
  expect([code, db.egress().length]).toEqual([0, 1]);
  const status = await cli(account, 'status orders-db');
  expect(status.out).toMatch(/Quarantined +orders-db .*: bad \ufffd\[2Jhost\n/);
  expect([status.code, status.out]).toEqual([0, expect.not.stringContaining('If wiped')]);
  const explained = (await cli(account, 'explain orders-db')).out;
  expect(explained).toMatch(/To end it .*sg-guardrail release sg-/);
  expect(explained).not.toContain('To fix');
  expect(await cli(account, 'restore orders-db --yes')).toMatchObject({
    code: 2,
    err: expect.stringMatching(/quarantine/),
  });
  expect(db.ingress()).toEqual([]);
});

it('is mended, once broken, by the command that status prints', async () => {
  const { account, db } = await healthy();
  await cli(account, `${QUARANTINE} --yes`);
  await account.terraform.authorize(db, [postgres(APP)]);
  await account.settle();
  const { code, out } = await cli(account, 'status');
  expect([code, out]).toEqual([1, expect.stringMatching(/critical .*\n +quarantine-broken: /)]);
  await cli(account, `${printed(out, 'To revoke every rule')} --yes`);
  await account.settle();
  expect([db.ingress(), (await cli(account, 'status')).code]).toEqual([[], 0]);
});

it('counts the rules for someone who may not read EC2', async () => {
  const { account, db } = await healthy();
  const { code, err } = await cli(
    account,
    `quarantine ${db.id} --reason compromised -y`,
    withoutPermission(account, 'ec2:*'),
  );
  expect([code, err, db.ingress()]).toEqual([0, expect.stringContaining('2 ingress, 1 egress to revoke'), []]);
});

it('names a rule that could not be revoked, and exits with 1', async () => {
  const { account } = await healthy();
  const egress = { who: 'control', action: 'RevokeSecurityGroupEgress' };
  account.intercept(egress, faults.refuse('UnauthorizedOperation', 403), { times: 10 });
  const { code, out } = await cli(account, `${QUARANTINE} --yes`);
  expect([code, out]).toEqual([
    1,
    expect.stringMatching(/some rules could not be revoked[\s\S]*could not revoke egress/),
  ]);
});
