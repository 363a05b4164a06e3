import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { APP, postgres, tcp, WORKERS } from '../fresh-account.js';
import { logFiles } from './log-files.js';
import { RULES, replayed, replayedByCommand, shown, uninstalled, verdicts, withoutRevokedRules } from './scene.js';

const DAY = 86_400;

describe('a rule that is older than the logs, and is edited twice', () => {
  it.each([
    ['with', true],
    ['without', false],
  ])('is known from the first edit on, %s a listing of rule ids', async (_, hasIds) => {
    const { account, db } = await uninstalled();
    await account.person.modify(db, RULES[0], postgres(WORKERS));
    await account.advance(DAY);
    await account.person.revoke(db, [RULES[1]]);
    await account.advance(DAY);
    await account.person.modify(db, postgres(WORKERS), tcp(6432, WORKERS));
    await account.advance(1200);
    const { folder, rules } = logFiles(account);
    if (!hasIds) rmSync(rules);
    const { unknown, incidents } = await replayedByCommand(account, folder);
    expect(unknown).toMatchObject([{ until: '2026-12-01T10:00:01.000Z' }]);
    expect(incidents[0]).toMatchObject({ checks: ['rule-removed'], time: expect.stringContaining('2026-12-02') });
  });

  it('stays unknown where nothing says whether it is ingress or egress', async () => {
    const { account } = await uninstalled();
    const db = account.seed({ ingress: RULES, egress: [tcp(6432, WORKERS)] });
    await account.person.modify(db, RULES[0], postgres(WORKERS));
    await account.advance(DAY);
    await account.person.modify(db, postgres(WORKERS), tcp(6432, WORKERS));
    await account.advance(1200);
    const { folder, rules } = logFiles(account);
    rmSync(rules);
    expect((await replayedByCommand(account, folder)).unknown).toMatchObject([{ until: '2026-12-02T10:00:01.000Z' }]);
  });
});

describe('a group that was created within the logs', () => {
  async function withEditedEgress({ isFixed }) {
    const { account, failDeploy } = await uninstalled();
    const young = await account.terraform.create({ ingress: RULES });
    await account.advance(DAY);
    await failDeploy(young);
    await account.advance(600);
    if (isFixed) await account.terraform.authorize(young, RULES);
    await account.advance(DAY);
    await account.person.modify(young, young.egress()[0], tcp(443, APP), 'egress');
    return account;
  }

  it('is known up to an edit of its default egress, and the totals say that they may be more', async () => {
    const account = await withEditedEgress({ isFixed: true });
    expect(await replayed(account)).toMatchObject({
      incidents: [{ result: 'restore', outageSeconds: 600 }],
      unknown: [
        {
          from: '2026-12-03T10:10:00.000Z',
          until: '2026-12-03T10:10:01.000Z',
          why: expect.stringContaining('A call at 2026-12-03 10:10:00 UTC edited a rule'),
        },
      ],
    });
    const { text, page } = await shown(account);
    expect(text).toContain('At least 1 incident, of which');
    for (const each of [text, page])
      expect(each).toMatch(/for at least 10 min.*sent at least 1 alert.*past of 1 of 1 changed group is unknown/s);
    expect(page.match(/(?<=class="figure">)at least \d+/g)).toEqual(['at least 1', 'at least 1', 'at least 10']);
  });

  it('has an outage counted only as far as its past is known', async () => {
    const { incidents } = await replayed(await withEditedEgress({ isFixed: false }));
    expect(incidents[0]).toMatchObject({ outageEnd: 'unknown', outageSeconds: undefined, lostSeconds: DAY + 600 });
  });

  it('is not taken to be born with a rule whose Authorize is missing', async () => {
    const { account, failDeploy } = await uninstalled();
    const young = await account.terraform.create({ ingress: RULES });
    for (const act of [() => account.person.revoke(young, [RULES[0]]), () => failDeploy(young)]) {
      await account.advance(DAY);
      await act();
    }
    await account.advance(DAY);
    await account.terraform.authorize(young, RULES);
    await account.advance(DAY);
    await failDeploy(young);
    const result = await replayed(account, {}, (records) =>
      records.toSpliced(
        records.findIndex(({ eventName }) => eventName === 'AuthorizeSecurityGroupIngress'),
        1,
      ),
    );
    expect(result).toMatchObject({
      incidents: [{ time: expect.stringContaining('2026-12-05') }],
      unknown: [
        {
          from: '2026-12-01T10:00:00.000Z',
          until: '2026-12-03T10:00:01.000Z',
          why: expect.stringMatching(/no call added .* A record is missing/),
        },
      ],
    });
  });
});

it('--since leaves out earlier incidents, and still uses the earlier calls', async () => {
  const { account, db } = await uninstalled();
  await account.terraform.authorize(db, [postgres(WORKERS)]);
  await account.advance(3600);
  await account.person.revoke(db, [RULES[0]]);
  await account.advance(5 * DAY);
  await account.person.revokeById(db, [postgres(WORKERS)]);
  await account.advance(1200);
  const { folder } = logFiles(account, withoutRevokedRules(account.cloudtrail.records));
  const [all, later] = [
    await replayedByCommand(account, folder),
    await replayedByCommand(account, folder, '--since', '2026-12-03T00:00:00Z'),
  ];
  expect(all).toMatchObject({ incidents: { length: 2 }, alerts: 2, calls: 3 });
  expect(later).toMatchObject({ since: '2026-12-03T00:00:00.000Z', unknown: [], alerts: 1, calls: 1 });
  expect(later.incidents).toEqual([all.incidents[1]]);
});

it('--logs-until bridges a quiet day before the listing, and the warning names it', async () => {
  const { account, failDeploy } = await uninstalled();
  await failDeploy();
  await account.advance(DAY + 1800);
  const { folder } = logFiles(account);
  expect(await replayedByCommand(account, folder)).toMatchObject({
    incidents: [],
    warnings: [expect.stringMatching(/listing is from 2026-12-02 10:30:00 UTC.*--logs-until.*--live/)],
  });
  expect((await shown(account)).text).toContain('No incident in the part of the past that is known.\nPart of');
  const stated = await replayedByCommand(account, folder, '--logs-until', 'now');
  expect([verdicts(stated), stated.unknown, stated.warnings]).toEqual([['restore failed-replace'], [], []]);
});
