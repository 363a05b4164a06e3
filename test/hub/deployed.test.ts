import { describe, expect, it } from 'vitest';
import { PROGRAM } from '../../core/alerts/commands.js';
import { destroy } from '../../sandbox/stack/deploy.js';
import { ACCOUNT, faults, OFFICE, postgres, REGION } from '../fresh-account.js';
import { ANALYTICS, freshOrganization, PAYMENTS, PROD_UNIT, SHOP } from '../fresh-organization.js';
import { alert, GROUP } from '../sample-alerts.js';
import { outageIn, rolledOut, SETTINGS } from './rolled-out.js';

const always = { times: Infinity };
const MINUTES = 60;
const ownLines = ({ nextSteps }) =>
  nextSteps.flatMap(({ commands }) => commands.filter((line) => line.startsWith(PROGRAM)));
const wordsOf = (line) => line.slice(PROGRAM.length + 1);

it("an outage in a member pages from the hub, and the alert's own line puts it right", async () => {
  const { org, pager, shopSlack, payments, onCall, states } = await rolledOut();
  const before = shopSlack.posted.length;
  const db = await outageIn(payments);
  const [told] = org.hub.alerts();
  expect(org.hub.alerts()).toMatchObject([{ viaHub: true, account: PAYMENTS, region: REGION, groupId: db.id }]);
  expect(org.hub.emails()[0].subject).toMatch(`[sg-guardrail ${PAYMENTS}] Not restored: orders-db`);
  expect([pager.open().length, shopSlack.posted.length]).toEqual([1, before]);
  expect(await states()).toEqual({ [PAYMENTS]: 'open', [SHOP]: 'ok' });

  const [restore] = ownLines(told);
  expect(restore).toBe(`${PROGRAM} restore ${told.incidentId} --account ${PAYMENTS} --region ${REGION}`);
  expect(await onCall(`${wordsOf(restore)} --yes`)).toMatchObject({ code: 0 });
  await org.settle();
  expect(db.ingress()).toEqual([postgres(OFFICE)]);
  expect(org.hub.alerts().find(({ operator }) => operator).operator.by).toMatch(`${ACCOUNT}:assumed-role/on-call/`);
  expect([pager.open(), await states()]).toEqual([[], { [PAYMENTS]: 'ok', [SHOP]: 'ok' }]);
  expect(org.requests({ who: /^(hub|overview)$/, service: /^(ec2|sts|lambda)$/ })).toEqual([]);
});

it("a member's test-alert reaches the hub's channels and its account's route", async () => {
  const { org, pager, shopSlack, onCall, states } = await rolledOut();
  expect(await onCall(`test-alert --account ${SHOP}`)).toMatchObject({ code: 0 });
  await org.advance(10);
  expect(pager.open()).toHaveLength(1);
  await org.settle();
  expect(shopSlack.shown().slice(-2)).toEqual([
    expect.stringContaining('Test: an incident opens'),
    expect.stringContaining('Test: the incident closes'),
  ]);
  expect([pager.open(), (await states())[SHOP]]).toEqual([[], 'ok']);
});

it('folds a storm across accounts, gives a route its share, and closes every page', async () => {
  const { org, pager, shopSlack, payments, shop, onCall } = await rolledOut();
  const groups = [];
  for (const n of [1, 2, 3, 4, 5]) {
    for (const member of [payments, shop])
      groups.push([member, await member.terraform.create({ name: `db-${n}`, ingress: [postgres(OFFICE)] })]);
  }
  await org.settle();
  for (const [member, db] of groups) await member.terraform.wipe(db);
  await org.advance(4 * MINUTES);

  const digest = org.hub.alerts().at(-1);
  expect(org.hub.alerts().map(({ outcome }) => outcome)).toEqual([...Array(4).fill('alerted'), 'digest']);
  expect(org.hub.emails().at(-1).subject).toBe(
    '[sg-guardrail] Digest: a storm of alerts from 2 accounts, with open incidents',
  );
  expect(digest).toMatchObject({ incidentId: expect.stringMatching(/^hub-/), digest: { total: 6 } });
  const [{ account, incidentId }] = digest.digest.groups;
  expect(ownLines(digest)).toEqual([
    `${PROGRAM} restore ${incidentId} --account ${account} --region ${REGION}`,
    `${PROGRAM} status --org --region ${REGION}`,
  ]);
  expect(pager.open()).toHaveLength(5);
  expect(shopSlack.shown().at(-1)).toContain(`${SHOP} ${REGION}`);
  expect(shopSlack.shown().join()).not.toContain(PAYMENTS);

  for (const id of [PAYMENTS, SHOP]) await onCall(`restore --all-open --yes --account ${id}`);
  await org.settle();
  expect(pager.open()).toEqual([]);
  expect(org.hub.alerts()).toContainEqual(expect.objectContaining({ incidentId: digest.incidentId, state: 'closed' }));
  expect(await onCall('status --org')).toMatchObject({ code: 0 });
});

describe('with the hub down', () => {
  it.each([
    ['its bus out of reach', ({ payments }) => payments.intercept({ service: 'events' }, faults.serverError, always)],
    ['its bucket broken', ({ org }) => org.hub.intercept({ who: 'hub', service: 's3' }, faults.serverError, always)],
  ])('and %s, a member restores, and its alert arrives afterwards', async (_, breakIt) => {
    const scene = await rolledOut();
    const { org, payments } = scene;
    const db = await payments.group({ ingress: [postgres(OFFICE)] });
    const fault = breakIt(scene);
    await payments.terraform.replace(db, [postgres(OFFICE), postgres(OFFICE)]);
    await org.advance(6 * MINUTES);
    expect(db.ingress()).toEqual([postgres(OFFICE)]);

    fault.remove();
    await org.advance(16 * MINUTES);
    expect(org.hub.alerts()).toMatchObject([{ account: PAYMENTS, groupId: db.id, outcome: 'restored' }]);
    expect([payments.deadLetters(), org.hub.deadLetters()]).toEqual([[], []]);
  });
});

it("pages once for an outage while the hub's bucket is broken", async () => {
  const { org, shop } = await rolledOut();
  org.hub.intercept({ who: 'hub', service: 's3' }, faults.refuse('AccessDenied', 403), always);
  const db = await shop.terraform.create({ ingress: [postgres(OFFICE)] });
  await org.advance(7 * MINUTES);
  await shop.terraform.wipe(db);
  await org.advance(10 * MINUTES);
  expect(org.hub.alerts()).toMatchObject([{ groupId: db.id, state: 'open' }]);
});

it('pages for an outage whose alert was lost, and closes the page when its end is lost too', async () => {
  const { org, pager, shop, onCall, states } = await rolledOut();
  shop.subscriptions.length = 0;
  const db = await outageIn(shop);
  await org.advance(30 * MINUTES);
  expect(org.hub.alerts()).toMatchObject([{ groupId: db.id, trouble: 'unheard', severity: 'critical' }]);
  expect(pager.open()).toHaveLength(1);
  await onCall(`restore ${db.id} --yes --account ${SHOP}`);
  await org.advance(45 * MINUTES);
  expect([pager.open(), (await states())[SHOP]]).toEqual([[], 'blind']);
});

it('leaves out an alert that its own end has overtaken', async () => {
  const { org, shop } = await rolledOut();
  const ago = (seconds) => ({ region: REGION, time: new Date(org.clock.now() - seconds * 1000).toISOString() });
  await org.putEvent(shop, 'Alert', alert({ ...ago(600), outcome: 'resolved', state: 'closed', ending: 'accepted' }));
  await org.advance(5);
  await org.putEvent(shop, 'Alert', alert({ ...ago(900), state: 'open' }));
  await org.advance(5);
  expect(org.hub.alerts()).toMatchObject([{ ending: 'accepted' }]);
});

it('pages for an install that falls silent, and ends that when it reports again', async () => {
  const { org, pager, shop, shopSlack, states } = await rolledOut();
  const fault = shop.intercept({ who: 'sweep', service: 'ec2' }, faults.refuse('UnauthorizedOperation', 403), always);
  await org.advance(40 * MINUTES);
  expect([org.hub.alerts(), (await states())[SHOP]]).toEqual([[], 'late']);
  await org.advance(40 * MINUTES);
  expect(org.hub.alerts()).toMatchObject([{ trouble: 'silent', account: SHOP, severity: 'critical' }]);
  expect(shopSlack.shown().at(-1)).toContain(`The install in ${SHOP}, ${REGION} has fallen silent.`);
  expect([pager.open().length, await states()]).toEqual([1, { [PAYMENTS]: 'ok', [SHOP]: 'silent' }]);

  fault.remove();
  await org.advance(16 * MINUTES);
  expect([pager.open(), (await states())[SHOP]]).toEqual([[], 'ok']);
});

it('alerts on an account that has no install, and not on a suspended one', async () => {
  const { org, onCall, states } = await rolledOut();
  await org.account(ANALYTICS).deploy();
  org.addAccount(ANALYTICS, PROD_UNIT);
  org.suspendAccount(SHOP);
  await org.advance(30 * MINUTES);
  expect((await states())[ANALYTICS]).toBe('expected');
  expect(await onCall('status --org')).toMatchObject({ code: 1 });
  await org.advance(120 * MINUTES);
  expect(org.hub.alerts()).toMatchObject([{ trouble: 'missing', account: ANALYTICS, severity: 'warning' }]);
  expect(await states()).toEqual({ [PAYMENTS]: 'ok', [ANALYTICS]: 'missing' });
});

it('ends the pages of an account that has left', async () => {
  const { org, pager, shop, states } = await rolledOut();
  await outageIn(shop);
  org.removeAccount(SHOP);
  expect(pager.open()).toHaveLength(1);
  await org.advance(65 * MINUTES);
  expect(org.hub.alerts().at(-1)).toMatchObject({ account: SHOP, ending: 'expired' });
  expect([pager.open(), await states()]).toEqual([[], { [PAYMENTS]: 'ok' }]);
});

it('lets the pages of an install that has started afresh expire', async () => {
  const { org, pager, shop } = await rolledOut();
  await outageIn(shop);
  org.removeAccount(SHOP);
  org.addAccount(SHOP, PROD_UNIT);
  await org.advance(35 * MINUTES);
  expect(org.hub.alerts()).toContainEqual(expect.objectContaining({ account: SHOP, ending: 'expired' }));
  expect(pager.open()).toEqual([]);
});

it('is not green, and forgets no install, while the accounts cannot be listed', async () => {
  const { org, shop, onCall, states } = await rolledOut();
  org.hub.intercept({ service: 'organizations' }, faults.refuse('AccessDeniedException'), always);
  destroy(shop, shop.deployed.name);
  await org.advance(65 * MINUTES);
  expect(await onCall('status --org')).toMatchObject({ code: 1, out: expect.stringContaining('could not be listed') });
  expect(await states()).toEqual({ [PAYMENTS]: 'ok', [SHOP]: 'silent' });
  expect(org.hub.logs('hub').join()).not.toContain('"Sweeps"');
});

it("tells a member's alarm in its own words, and nothing of a new alarm's first all-clear", async () => {
  const { org, pager, shop, states } = await rolledOut();
  const change = async (OldStateValue, NewStateValue) => {
    const StateChangeTime = new Date(org.clock.now()).toISOString();
    const alarm = { AlarmName: 'SgGuardrail-QueueAgeAlarm', AlarmDescription: 'Run this', NewStateReason: 'Run that' };
    const Message = JSON.stringify({ ...alarm, OldStateValue, NewStateValue, StateChangeTime });
    shop.sns.actions.Publish({ TopicArn: shop.outputs.AlertTopicArn, Message });
    await org.advance(5);
  };
  await change('INSUFFICIENT_DATA', 'OK');
  expect(org.hub.alerts()).toEqual([]);
  await change('OK', 'ALARM');
  await org.advance(25 * MINUTES);
  expect(org.hub.emails()).toEqual([{ subject: expect.any(String), body: expect.not.stringContaining('Run th') }]);
  expect([pager.open().length, (await states())[SHOP]]).toEqual([1, 'open']);
  // The stack has been replaced.
  await change('INSUFFICIENT_DATA', 'OK');
  expect([pager.open(), (await states())[SHOP]]).toEqual([[], 'ok']);
});

describe('a member that lies', () => {
  it("cannot close another account's incident, or report for it", async () => {
    const { org, pager, payments, shop, states } = await rolledOut();
    await outageIn(payments);
    const [told] = org.hub.alerts();
    const time = new Date(org.clock.now()).toISOString();
    await org.putEvent(shop, 'Alert', { ...told, time, outcome: 'resolved', state: 'closed', ending: 'fixed' });
    await org.putEvent(shop, 'Heartbeat', { account: PAYMENTS, region: REGION, time, version: '9' });
    await org.advance(5);
    expect(org.hub.alerts().at(-1)).toMatchObject({ account: SHOP, incidentId: expect.stringMatching(/^via-/) });
    expect([pager.open().length, await states()]).toEqual([1, { [PAYMENTS]: 'open', [SHOP]: 'blind' }]);
  });

  it("cannot have the hub end another account's incident, by listing it in a heartbeat", async () => {
    const { org, pager, payments, shop } = await rolledOut();
    await outageIn(payments);
    const [{ incidentId, groupId }] = org.hub.alerts();
    const { condition } = JSON.parse(org.hub.bucket.get(`installs/${SHOP}/${REGION}.json`));
    shop.intercept({ who: 'sweep' }, faults.refuse('AccessDenied', 403), always);
    const theirs = [{ incidentId, groupId, severity: 'warning', checks: [] }];
    for (const open of [theirs, theirs, [], []]) {
      const time = new Date(org.clock.now()).toISOString();
      await org.putEvent(shop, 'Heartbeat', { region: REGION, time, version: '1', condition: { ...condition, open } });
      await org.advance(11 * MINUTES);
    }
    expect(org.hub.alerts().at(-1)).toMatchObject({ ending: 'expired', incidentId: expect.stringMatching(/^via-/) });
    expect(pager.open()).toMatchObject([{ key: incidentId }]);
  });

  it('has its nonsense set aside, while the alerts of the same batch go on', async () => {
    const { org, shop } = await rolledOut();
    const sound = alert({ time: new Date(org.clock.now()).toISOString(), region: REGION });
    await org.putEvent(shop, 'Alert', { ...sound, findings: 'none' });
    await org.putEvent(shop, 'Alert', { ...sound, holds: Array(24_000).fill('breaker') });
    await org.putEvent(shop, 'Reboot', { type: 'breaker-digest' });
    await org.putEvent(shop, 'Alert', sound);
    await org.settle();
    expect(org.hub.alerts()).toMatchObject([{ account: SHOP, groupId: GROUP }]);
    expect(org.hub.deadLetters()).toHaveLength(3);
  });
});

it('tells an alert although the record of its install is unreadable, and says so', async () => {
  const { org, shop, onCall } = await rolledOut();
  const key = `installs/${SHOP}/${REGION}.json`;
  org.hub.bucket.set(key, '{');
  const db = await outageIn(shop);
  expect(org.hub.alerts().map(({ groupId }) => groupId)).toEqual(expect.arrayContaining([db.id, null]));
  expect(await onCall('status --org')).toMatchObject({ code: 1, out: expect.stringContaining(key) });
  org.hub.bucket.delete(key);
  await org.advance(16 * MINUTES);
  expect(org.hub.alerts().at(-1).notes).toEqual([expect.stringContaining('is readable again')]);
});

it('a single install moves into the organization with its history and its open incident', async () => {
  const org = await freshOrganization({ deploy: false, settings: SETTINGS });
  const single = org.account(PAYMENTS);
  await single.deploy();
  await org.settle();
  const db = await outageIn(single);
  const { snapshots } = await single.control({ action: 'history', groupId: db.id });
  const [{ incidentId }] = (await single.control({ action: 'status' })).open;
  const existingBuckets = [{ account: PAYMENTS, region: REGION, bucket: single.outputs.SnapshotBucketName }];
  destroy(single);

  await org.deploy({ organization: { existingBuckets } });
  await org.settle();
  expect((await single.control({ action: 'history', groupId: db.id })).snapshots).toEqual(snapshots);
  expect(org.hub.bucket.get(`installs/${PAYMENTS}/${REGION}.json`)).toContain(incidentId);
  await single.control({ action: 'restore', incidentId });
  expect(db.ingress()).toEqual([postgres(OFFICE)]);
});
