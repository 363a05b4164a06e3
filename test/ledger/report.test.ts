import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { cli } from '../cli/shell.js';
import { OFFICE, postgres, RESPONDERS_NAMED, ssh, WORKERS, WORLD } from '../fresh-account.js';
import { auditor, database, ledgerKeys, RULES } from './scene.js';

async function reportOf(account, ...flags) {
  await account.settle();
  const { out, err, code } = await cli(account, ['report', '--json', ...flags], auditor(account));
  expect(code, err).toBe(0);
  return JSON.parse(out);
}

const failDeploy = (account, group) => account.terraform.replace(group, [...RULES, RULES[0]]);

it('counts changes, incidents, restores and lost traffic, and takes no healthy deploy or visit for a loss', async () => {
  const { account, db, since } = await database();
  account.events.delays = () => [20];
  await failDeploy(account, db);
  await account.settle();
  await account.terraform.wipe(db);
  await account.advance(2);
  await account.terraform.authorize(db, [...RULES, postgres(WORKERS)]);
  for (const _day of [1, 2]) {
    await account.ci.authorize(db, [ssh('198.51.100.7/32')]);
    await account.advance(60);
    await account.ci.revoke(db, [ssh('198.51.100.7/32')]);
    await account.advance(7200);
  }
  await account.person.wipe(db);
  await account.advance(600);
  await account.control({ action: 'restore', groupId: db.id });

  const { totals, groups, warnings } = await reportOf(account, '--since', since);
  expect(totals).toEqual({
    changes: 10,
    failedCalls: 1,
    incidents: 2,
    restores: { automatic: 1, byOperator: 1 },
    lostSeconds: 620,
  });
  const lengths = groups[0].gaps.map(({ from, until, incidentId }) => [
    (Date.parse(until) - Date.parse(from)) / 1000,
    !!incidentId,
  ]);
  expect([lengths, warnings]).toEqual([
    [
      [20, true],
      [2, false],
      [600, true],
    ],
    [],
  ]);
  expect(groups[0].incidents).toMatchObject([
    { outcome: 'restored', checks: expect.arrayContaining(['failed-replace']), lostSeconds: 20 },
    { outcome: 'alerted', holds: ['maybe-deliberate', 'repeated'], isOpen: false, ending: 'fixed', lostSeconds: 600 },
  ]);
});

it('says what mode: restore would have done during a trial', async () => {
  const { account, db, since } = await database({ mode: 'alert' });
  const web = await account.group({ name: 'web', ingress: RULES });
  await failDeploy(account, db);
  await account.terraform.wipe(web);
  await account.advance(300);
  await account.terraform.authorize(db, RULES);
  const { totals } = await reportOf(account, '--since', since);
  expect(totals.trial).toEqual({ all: 1, some: 0, none: 1, lostSeconds: 300 });
});

it('shows an outage that began before the period and outlasts it, and counts only the part within', async () => {
  const { account, db } = await database();
  await account.terraform.wipe(db);
  await account.advance(4 * 3600);
  await account.terraform.authorize(db, RULES);
  const { totals, groups } = await reportOf(account, '--since', '2026-12-01 12:00', '--until', '2026-12-01 13:00');
  expect(totals).toMatchObject({ changes: 0, incidents: 1, lostSeconds: 3600 });
  expect(groups).toMatchObject([{ gaps: [{ isOpen: true, rules: { length: 3 } }], incidents: [{ isOpen: true }] }]);
});

it("takes a responder's lock-down for no lost traffic, and ends a loss where it is accepted", async () => {
  const { account, db, since } = await database(RESPONDERS_NAMED);
  const web = await account.group({ name: 'web', ingress: RULES });
  await account.responder.wipe(db);
  await account.terraform.wipe(web);
  await account.advance(900);
  await account.control({ action: 'accept', groupId: web.id });
  await account.advance(900);
  const { groups } = await reportOf(account, '--since', since);
  expect(groups.map(({ groupName, lostSeconds }) => [groupName, Math.round(lostSeconds / 10)])).toEqual([
    ['web', 90],
    ['orders-db', 0],
  ]);
  expect(groups[0].gaps).toMatchObject([{ cutBy: 'accepted', rules: { length: RULES.length } }]);
});

it('warns of the time in which no trail was logging, and of an unreadable day', async () => {
  const { account, since } = await database();
  account.cloudtrail.setLogging(false);
  await account.advance(1800);
  account.cloudtrail.setLogging(true);
  await account.advance(1800);
  account.bucket.set(
    ledgerKeys(account).find((key) => key.includes('/sg-')),
    'x',
  );
  const { code, err } = await cli(account, ['report', '--since', since, '--format', 'csv']);
  expect([code, err.match(/^warning.*/gm)]).toEqual([
    1,
    [
      expect.stringMatching(/missing from .* 10:00:00 UTC to .* 10:45:00 UTC. No trail/),
      expect.stringContaining('2026-12-01 is partly unreadable'),
    ],
  ]);
});

it("writes the format that the file's name asks for, and keeps users' text from becoming a formula or markup", async () => {
  const { account, since } = await database();
  const odd = await account.group({ name: '=cmd|calc', ingress: [postgres(OFFICE, { description: '@SUM(A1)' })] });
  await account
    .actor({ who: 'odd', name: 'odd', userAgent: '<img src=x onerror=alert(1)>' })
    .authorize(odd, [ssh(WORLD)]);
  await account.settle();
  const folder = mkdtempSync(join(tmpdir(), 'report-'));
  for (const name of ['a.CSV', 'a.html', 'a.json']) {
    expect(await cli(account, ['report', odd.id, '--since', since, '--out', join(folder, name)])).toMatchObject({
      code: 0,
      out: '',
    });
  }
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  expect(parse(read('a.CSV'), { columns: true })).toMatchObject([
    { kind: 'create', group_name: "'=cmd|calc" },
    { description: "'@SUM(A1)" },
    { peer: WORLD, open_to_internet: 'yes' },
  ]);
  expect(read('a.html')).toContain('&lt;img src=x');
  expect(JSON.parse(read('a.json')).groups).toHaveLength(1);
  expect(readdirSync(folder)).toHaveLength(3);
});

it.each([
  [['--out', '/no/such/folder/report.html'], 'is in a folder that does not exist'],
  [['--out', tmpdir()], 'is not a file'],
  [['--out', 'report.xlsx'], 'Add --format with one of html, csv, json'],
  [['--format', 'csv', '--json'], '--json cannot be used with --format csv'],
  [[], 'Add --out report.html'],
])('at a terminal, with %j, says what is wrong before it reads anything', async (flags, message) => {
  const { account } = await database();
  const answer = await cli(account, ['report', '--since', 'yesterday', ...flags], { user: () => '' });
  expect(answer).toMatchObject({ code: 2, err: expect.stringContaining(message) });
  expect(account.requests({ action: 'Invoke' })).toEqual([]);
});
