import { expect, it, vi } from 'vitest';
import { readFiles } from '../../cli/replay/read/files.js';
import { replay } from '../../core/replay/replay.js';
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
