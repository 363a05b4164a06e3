import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { encode } from '../../functions/store/format.js';
import { ENTRY } from '../../functions/store/ledger.js';
import { cli } from '../cli/shell.js';
import { ACCOUNT, APP, faults, REGION, ssh, tcp, WORLD } from '../fresh-account.js';
import { database, RULES, storedLines } from './scene.js';

const losing = (name) => (event) => (String(event.detail.eventName).startsWith(name) ? [] : [0]);
const reportOf = async (account, ...flags) => JSON.parse((await cli(account, ['report', '--json', ...flags])).out);

it.each([
  [
    'no trail was logging',
    /missing from .* to .* No trail was logging/,
    async ({ account, db }) => {
      account.cloudtrail.setLogging(false);
      await account.advance(1000);
      await account.person.authorize(db, [ssh(WORLD)]);
      await account.person.revoke(db, [ssh(WORLD)]);
      account.cloudtrail.setLogging(true);
    },
  ],
  [
    'a request was too large for CloudTrail',
    /missing at .* does not say which group/,
    async ({ account, now }) => {
      const event = JSON.parse(readFileSync('events/cloudtrail/authorize-too-large.json', 'utf8'));
      const detail = { ...event.detail, eventTime: `${now().slice(0, 19)}Z` };
      account.events.deliver({ ...event, detail, account: ACCOUNT, region: REGION });
    },
  ],
])('where %s, no answer about a group is a clean one', async (_, warning, happen) => {
  const scene = await database();
  const { account, since } = scene;
  await happen(scene);
  await account.advance(1800);
  const answer = await cli(account, ['changes', 'orders-db', '--since', since, '--open-to-world']);
  expect(answer).toMatchObject({ code: 1, out: expect.stringMatching(warning) });
  expect((await reportOf(account, 'orders-db', '--since', since)).warnings).toEqual([expect.stringMatching(warning)]);
  expect((await cli(account, ['changes', '--since', '1 minute ago', '--open-to-world'])).code).toBe(0);
});

it('an opening that was closed again does not explain a later one', async () => {
  const { account, db, changes } = await database();
  await account.person.authorize(db, [ssh(WORLD)]);
  await account.advance(2);
  await account.person.revoke(db, [ssh(WORLD)]);
  await account.advance(3600);
  account.events.delays = losing('Authorize');
  await account.person.authorize(db, [ssh(WORLD)]);
  await account.advance(1800);
  expect((await changes({ openToWorld: true })).map(({ kind }) => kind)).toEqual([
    'authorize',
    'revoke',
    'unexplained',
  ]);
});

it('a call that a lost event undid is not taken to stand for ever', async () => {
  const { account, db, changes, now } = await database();
  account.events.delays = losing('Authorize');
  await account.terraform.replace(db, RULES);
  await account.advance(600);
  account.events.delays = losing('Revoke');
  await account.person.authorize(db, [ssh(WORLD)]);
  await account.person.revoke(db, [ssh(WORLD)]);
  await account.advance(600);
  expect(await changes()).toMatchObject([
    { kind: 'revoke', cameBack: [{ rules: 3, caller: null }] },
    { kind: 'unexplained', added: { length: 3 } },
    { kind: 'authorize', openToWorld: [{ seconds: expect.any(Number) }] },
    { kind: 'unexplained', removed: { length: 1 } },
  ]);
  expect((await account.control({ action: 'show', groupId: db.id, at: now() })).rules).toHaveLength(4);
});

it('a loss that the sweep found is lost traffic, and an earlier healthy deploy is not blamed for it', async () => {
  const { account, db, since, changes } = await database();
  await account.terraform.replace(db, RULES);
  await account.advance(7200);
  account.events.delays = losing('Revoke');
  await account.person.wipe(db);
  await account.advance(7200);
  await account.control({ action: 'restore', groupId: db.id });
  await account.settle();
  expect((await reportOf(account, '--since', since)).totals.lostSeconds).toBeGreaterThan(6000);
  const removals = (await changes()).filter(({ removed }) => removed.length > 0);
  expect(removals.map(({ kind, incidentId }) => [kind, !!incidentId])).toEqual([
    ['revoke', false],
    ['unexplained', true],
  ]);
});

it("what `run` reported gives way to the deploy's own events", async () => {
  const { account, db, changes } = await database();
  const { rules } = await account.control({ action: 'show', groupId: db.id });
  const ingress = rules.filter(({ direction }) => direction === 'ingress');
  account.events.delays = () => [45];
  await account.terraform.replace(db, [...RULES, RULES[0]]);
  const caller = `arn:aws:sts::${ACCOUNT}:assumed-role/terraform-deploy/terraform`;
  await account.control({
    action: 'deploy-failed',
    groupId: db.id,
    revokes: ingress,
    authorizes: ingress,
    seconds: 5,
    tool: 'terraform',
    caller,
  });
  await account.settle();
  expect(await changes()).toMatchObject([
    { kind: 'revoke', cameBack: [{ byGuardrail: true }] },
    { error: 'InvalidParameterValue' },
    { byGuardrail: true },
  ]);
});

it('a report that ends during an outage shows it, and does not say that a rule never came back', async () => {
  const { account, db, since, now } = await database();
  await account.terraform.wipe(db);
  await account.advance(20);
  const until = now();
  await account.advance(600);
  await account.terraform.authorize(db, RULES.slice(1));
  await account.settle();
  account.clock.cancelRecurring();
  await account.advance(3 * 86_400);
  const { totals, groups } = await reportOf(account, '--since', since, '--until', until);
  expect(totals).toMatchObject({ changes: 1, incidents: 1, lostSeconds: 20 });
  expect(groups[0].changes).toMatchObject([
    { cameBack: [{ seconds: 620 }], followedUntil: expect.stringContaining('2026-12-02') },
  ]);
});

it("while the ledger's queue refuses, an alert is sent once, and is entered afterwards", async () => {
  const { account, db } = await database();
  const isToLedger = ({ action, input }) => action === 'SendMessage' && String(input.QueueUrl).includes('Ledger');
  const outage = account.intercept(isToLedger, faults.refuse('AccessDenied', 403), { times: Infinity });
  await account.terraform.replace(db, [...RULES, RULES[0]]);
  await account.advance(600);
  outage.remove();
  await account.settle();
  expect([account.alerts().length, storedLines(account).filter(({ kind }) => kind === 'alert').length]).toEqual([1, 1]);
});

it('a longer historyDays does not pass expired days off as quiet ones', async () => {
  const { account, ask } = await database({ historyDays: 30 });
  account.clock.cancelRecurring();
  await account.advance(50 * 86_400);
  await account.deploy({});
  await account.settle();
  expect((await ask()).keptSince).toContain('2026-12-21');
});

it('a prefix list that has been deleted is not said to have been the internet', async () => {
  const { account, db, since } = await database();
  const { network } = account.ec2.groups;
  const list = network.addPrefixList(5, 'IPv4', [APP]);
  await account.person.authorize(db, [ssh(list)]);
  await account.person.revoke(db, [ssh(list)]);
  await account.settle();
  network.prefixLists.delete(list);
  const { out } = await cli(account, ['changes', '--since', since]);
  expect(out).toMatch(new RegExp(`MAY HAVE BEEN OPEN.*${list} cannot be read`, 's'));
});

it('a report reads each file of a busy hour about once, and gives each entry once', async () => {
  const { account, db, since } = await database();
  await account.person.authorize(db, [tcp(1, APP, { description: 'd'.repeat(250) })]);
  await account.settle();
  const line = storedLines(account).at(-1);
  const added = Array.from({ length: 60 }, (_, fromPort) => ({ ...line.added[0], fromPort, id: undefined }));
  const store = (groupId, name, ids) => {
    const lines = ids.map((id) => `${encode(ENTRY, { ...line, id: `${groupId}-${id}`, groupId, added })}\n`);
    account.bucket.set(`ledger/2026-12-01/${groupId}/${name}.jsonl`, lines.join(''));
  };
  for (let n = 0; n < 250; n++) store(`sg-${String(n).padStart(8, '0')}`, '10', [0]);
  store(
    'sg-0000000a',
    '10',
    Array.from({ length: 200 }, (_, n) => n),
  );
  account.forget();
  expect((await reportOf(account, '--since', since)).totals.changes).toBe(451);
  expect(account.requests({ action: 'Invoke' }).length).toBeGreaterThan(3);
  expect(account.requests({ action: 'GetObject', key: /^ledger/ }).length).toBeLessThan(260);
});
