import { expect, it } from 'vitest';
import { accountWith, named, RULES } from '../publisher/scene.js';

it('one apply empties 200 groups and an operator restores them, for a handful of messages each time', async () => {
  const { account, groups } = await accountWith(200, { email: 'ops@example.com' });
  account.lambda.concurrency = 3;
  for (const group of groups) await account.terraform.wipe(group);
  await account.advance(200);
  expect(named(account).size).toBe(200);
  expect(account.alerts().length).toBeLessThanOrEqual(8 + 3);

  account.forget();
  const { nextToken } = await account.control({ action: 'restore', allOpen: true });
  await account.control({ action: 'restore', allOpen: true, nextToken });
  await account.advance(200);
  expect(groups.filter((group) => group.ingress().length === RULES.length).length).toBe(200);
  expect(named(account).size).toBe(200);
  expect(account.alerts().length).toBeLessThanOrEqual(8 + 6);
  expect(account.deadLetters()).toEqual([]);
});

it('a storm of 200 groups wakes the engineer on call for its first alerts and once more, and every page closes', async () => {
  const { account, groups } = await accountWith(200, {});
  const pager = await account.vendors.pagerDuty('pager');
  await account.deploy({ pagerDutySecret: 'pager', securityHub: true, maxAlertsPerMinute: 5 });
  await account.settle();
  account.lambda.concurrency = 3;
  for (const group of groups) await account.terraform.wipe(group);
  await account.advance(300);
  expect([pager.pages.length, pager.open().length, account.securityhub.active().length]).toEqual([6, 6, 200]);

  const [last, ...others] = groups.toReversed();
  for (const group of others) await account.terraform.authorize(group, RULES);
  await account.advance(400);
  expect([pager.open().length, account.securityhub.active().length]).toEqual([1, 1]);
  await account.terraform.authorize(last, RULES);
  await account.settle();
  expect([pager.pages.length, pager.open(), account.securityhub.active(), account.deadLetters()]).toEqual([
    6,
    [],
    [],
    [],
  ]);
});
