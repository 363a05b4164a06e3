import { expect, it } from 'vitest';
import { cli, printed } from '../cli/shell.js';
import { ACCOUNT, faults, REGION } from '../fresh-account.js';
import { ANALYTICS, PAYMENTS, SHOP } from '../fresh-organization.js';
import { outageIn, rolledOut } from './rolled-out.js';

it('status --org shows every install, the worst first, without a call to a member', async () => {
  const { org, shop, onCall } = await rolledOut();
  const db = await outageIn(shop, 'orders-db');
  org.forget();
  const { code, out } = await onCall('status --org');
  expect(org.requests().filter(({ identity }) => (identity.account ?? ACCOUNT) !== ACCOUNT)).toEqual([]);
  expect(code).toBe(1);
  expect(out).toMatch(/Installs +2: 1 open, 1 ok/);
  expect(out).toMatch(
    new RegExp(`${SHOP} +${REGION} +open .*\n  critical  orders-db \\(${db.id}\\).*\n${PAYMENTS} .* ok `),
  );

  const closer = await onCall(printed(out, 'one install'));
  expect(closer.out).toContain(`in account ${SHOP}, ${REGION}`);
  expect(printed(closer.out, 'To put it right')).toMatch(new RegExp(`^restore inc-\\w+ --account ${SHOP} --region`));
});

it("status --org is not green until the hub's dead letters are gone", async () => {
  const { org, shop, onCall } = await rolledOut();
  await org.putEvent(shop, 'Alert', { findings: 'none' });
  await org.putEvent(shop, 'Alert', { findings: 'none either' });
  await org.settle();
  org.forget();
  const { code, out } = await onCall('status --org');
  expect(org.requests().filter(({ identity }) => (identity.account ?? ACCOUNT) !== ACCOUNT)).toEqual([]);
  expect(code).toBe(1);
  expect(out).toMatch(/Dead letters +2 messages.* redrive .*\n +http\S+DeadLetters\w*\n.*Installs +2: 2 ok/s);

  const deadLetters = async () => JSON.parse((await onCall('status --org --json')).out).deadLetters;
  const queue = org.hub.deployed.deadLetterQueues.find(({ messages }) => messages.length > 0);
  const beingRead = queue.receive(10, 60);
  expect(await deadLetters()).toEqual({ messages: 2, queueUrl: expect.stringContaining('DeadLetters') });

  for (const { receiptHandle } of beingRead) queue.delete(receiptHandle);
  expect(await deadLetters()).toMatchObject({ messages: 0 });
  expect(await onCall('status --org')).toMatchObject({ code: 0, out: expect.not.stringContaining('Dead letters') });
});

it("status --org still lists the installs, and is not green, when the hub's dead letters cannot be counted", async () => {
  const { org, onCall } = await rolledOut();
  org.hub.intercept({ who: 'overview', service: 'sqs' }, faults.refuse('AccessDenied', 403), { times: Infinity });
  expect(await onCall('status --org')).toMatchObject({
    code: 1,
    out: expect.stringMatching(/Dead letters +could not be counted.*Installs +2: 2 ok/s),
  });
});

it('status --org reads a thousand and one installs in two pages', async () => {
  const { org, onCall } = await rolledOut();
  const record = org.hub.bucket.get(`installs/${SHOP}/${REGION}.json`);
  for (let n = 0; n < 999; n++) {
    const account = String(500_000_000_000 + n);
    org.hub.bucket.set(`installs/${account}/${REGION}.json`, record.replaceAll(SHOP, account));
  }
  const { code, out } = await onCall('status --org --json');
  expect([code, new Set(JSON.parse(out).installs.map(({ account }) => account)).size]).toEqual([0, 1001]);
  expect(org.requests({ action: 'Invoke' })).toHaveLength(2);
});

it('--account works for operators and for the account itself, and says what is wrong otherwise', async () => {
  const { org, payments, shop, onCall } = await rolledOut();
  await shop.group({ name: 'orders-db' });
  expect(await onCall('explain orders-db --account 3333-4444-5555')).toMatchObject({ code: 0 });
  expect(await cli(shop, `status --account ${SHOP}`)).toMatchObject({ code: 0 });

  expect(await onCall(`check --live --account ${ACCOUNT}`)).toMatchObject({ code: 0 });

  const refused = { code: 3, err: expect.stringContaining('organization.operators') };
  expect(await cli(payments, `status --account ${SHOP}`)).toMatchObject(refused);
  expect(await cli(org.hub, `status --account ${SHOP}`)).toMatchObject(refused);
  expect(await onCall(`status --account ${ANALYTICS}`)).toMatchObject(refused);
  expect(await onCall(`drill --account ${SHOP}`)).toMatchObject({
    code: 3,
    err: expect.stringContaining("Use that account's own credentials"),
  });
  for (const [args, code, advice] of [
    ['status --account 12345', 2, '12 digits'],
    [`status --account ${SHOP} --stack Other`, 2, 'Leave --stack out'],
    [`status --org --account ${SHOP}`, 2, '--org takes no'],
    ['status --org --region eu-west-1', 3, 'No sg-guardrail hub was found in eu-west-1'],
    ['status', 3, 'pass --account'],
  ]) {
    expect(await onCall(args), args).toMatchObject({ code, err: expect.stringContaining(advice) });
  }
});
