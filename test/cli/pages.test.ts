import { expect, it } from 'vitest';
import { freshAccount } from '../fresh-account.js';
import { cli, heldLoss, invoked, operator } from './shell.js';

/** Changes each answer of the control function on its way back. */
function rewrite(account, change) {
  const fault = async ({ input }, proceed) => {
    const reply = await proceed();
    return { ...reply, Payload: JSON.stringify(change(JSON.parse(reply.Payload), JSON.parse(input.Payload))) };
  };
  account.intercept({ action: 'Invoke' }, fault, { times: 10 });
}

it('keeps the quarantines, which only the first page of status has', async () => {
  const { account, db } = await heldLoss();
  await account.control({ action: 'quarantine', groupId: db.id, reason: 'compromised' });
  rewrite(account, (answer, { nextToken }) => (nextToken ? answer : { ...answer, openNotShown: 1, nextToken: db.id }));
  expect(await cli(account, 'status')).toMatchObject({
    code: 0,
    out: expect.stringMatching(/Quarantined .*: compromised/),
  });
});

it('follows the pages of accept, and exits with 1 for a group that failed', async () => {
  const account = await freshAccount();
  const [first, second] = ['sg-0123456789abcdef0', 'sg-0fedcba9876543210'];
  rewrite(account, (_answer, { nextToken }) =>
    nextToken
      ? { outcome: 'no-change', results: [{ outcome: 'no-change', groupId: second, message: 'Fixed.' }], remaining: [] }
      : {
          outcome: 'failed',
          results: [{ outcome: 'failed', groupId: first, message: 'Busy.' }],
          remaining: [second],
          nextToken: first,
        },
  );
  expect(await cli(account, 'accept --all-open --reason moved')).toMatchObject({
    code: 1,
    out: `${first}: could not be accepted. Busy.\n${second}: nothing to accept. Fixed.\n`,
  });
  const request = { action: 'accept', allOpen: true, reason: 'moved', operator };
  expect(invoked(account)).toEqual([request, { ...request, nextToken: first }]);
});

it('gives up when the pages do not advance', async () => {
  const account = await freshAccount();
  rewrite(account, (answer) => ({ ...answer, nextToken: 'sg-0123456789abcdef0' }));
  expect([(await cli(account, 'status')).code, invoked(account).length]).toEqual([4, 2]);
});

it.each([
  'status',
  'diff orders-db',
  'explain orders-db',
  'restore orders-db --dry-run',
  'restore --all-open --yes',
  'accept --all-open',
])('`%s` says that its answer was cut', async (line) => {
  const { account } = await heldLoss();
  const cut = { omitted: { rules: 7 } };
  const said = expect.stringMatching(/was cut\. Entries left out: 7 of rules\.\n$/);
  rewrite(account, (answer) => ({ ...answer, cut }));
  expect((await cli(account, line)).out).toEqual(said);
  const { out, err } = await cli(account, `${line} --json`);
  expect([JSON.parse(out).cut, err]).toEqual([cut, said]);
});
