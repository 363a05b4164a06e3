import { expect, it, vi } from 'vitest';
import { readFiles } from '../../cli/replay/read/files.js';
import { incidentsSentence } from '../../cli/replay/totals.js';
import { replay } from '../../core/replay/replay.js';
import { freshAccount, RESPONDERS_NAMED } from '../fresh-account.js';
import { settingsOf } from '../policy/settings.js';
import { logFiles } from './log-files.js';
import { RULES, replayed, shown, uninstalled } from './scene.js';

it('counts the messages of a storm as the deployed guard sends them', async () => {
  const settings = { maxAlertsPerMinute: 5 };
  const { account } = await uninstalled();
  const groups = Array.from({ length: 12 }, () => account.seed({ ingress: RULES }));
  await account.deploy({ ...settings, mode: 'alert' });
  await account.settle();
  await account.advance(7200);
  account.forget();
  for (const group of groups) await account.person.wipe(group);
  await account.advance(1800);
  for (const group of groups) await account.person.authorize(group, RULES);
  const { alerts } = await replayed(account, settings);
  // Five alerts and a digest, the same for their endings, and the first digest's own ending.
  expect([alerts, account.alerts().length]).toEqual([13, 13]);
  expect((await replayed(account, { maxAlertsPerMinute: 0 })).alerts).toBe(24);
});

it('does not count a group that is cut off as protected, and says that a reason is yet to come', async () => {
  const { account, failDeploy } = await uninstalled();
  account.seed({ name: 'web', ingress: RULES });
  await failDeploy();
  const { text, page } = await shown(account);
  for (const each of [text, page]) {
    expect(each).toContain('1 of 1 group with ingress would be restored.');
    expect(each).toMatch(/Groups with no ingress today.*1 group \(orders-db\)/s);
    expect(each).toContain('The alert would say: Someone emptied this group');
  }
  expect(page).toContain('<td data-column="Hold">maybe-deliberate</td>');
});

it('tells its progress group by group', async () => {
  const { account, failDeploy } = await uninstalled();
  account.seed({ ingress: RULES });
  await failDeploy();
  const onProgress = vi.fn();
  replay(await readFiles([logFiles(account).folder], {}, { progress() {} }), settingsOf({}), { onProgress });
  expect(onProgress.mock.calls).toEqual([
    [1, 2],
    [2, 2],
  ]);
});

it('are lower bounds when the record of a call cannot be read', async () => {
  const { account, failDeploy } = await uninstalled();
  await failDeploy();
  const damaged = (records) => records.map((record) => ({ ...record, eventID: 7 }));
  const result = await replayed(account, {}, damaged);
  expect(result).toMatchObject({ incidents: [], unknown: [{ groupId: null }], passedOver: { unreadable: 2 } });
  expect(incidentsSentence(result)).toBe('No incident in the part of the past that is known.');
});

it('count an outage from before --since for as long as it lasted after that time, even if its incident had expired', async () => {
  const { account, db, failDeploy } = await uninstalled();
  const over = account.seed({ name: 'over', ingress: RULES });
  await failDeploy(over);
  await failDeploy();
  await account.advance(3600);
  await account.terraform.authorize(over, RULES);
  await account.advance(10 * 86_400);
  const since = new Date(account.clock.now()).toISOString();
  await account.advance(7200);
  await account.terraform.authorize(db, RULES);
  const { text, page } = await shown(account, '--since', since);
  expect(text).toContain('1 incident, of which it would have restored 1.');
  expect(text).toContain('the traffic was gone for 10 days 3 h');
  expect(text).toContain('Traffic was really gone for 2 h. Its restores cover all of that.');
  expect(page).toContain('1 incident · <strong>2 h of lost traffic');
});

it("leave out an install's own quarantine, and offer none of its roles as a responder", async () => {
  const account = await freshAccount();
  const db = await account.group({ ingress: RULES });
  await account.control({ action: 'quarantine', groupId: db.id, reason: 'A break-in' });
  expect(db.ingress()).toEqual([]);
  await account.advance(3600);
  const result = await replayed(account, RESPONDERS_NAMED);
  expect(result).toMatchObject({ incidents: [], emptiedBy: [], unknown: [], lostSeconds: 0, alerts: 0 });
  expect(result.calls).toBeGreaterThan(0);
});
