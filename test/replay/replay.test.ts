import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../cli/shell.js';
import {
  APP,
  DEFAULT_VPC,
  DUAL_STACK_VPC,
  OFFICE,
  postgres,
  RESPONDERS_NAMED,
  ssh,
  tcp,
  VPN,
  WORKERS,
  WORLD,
} from '../fresh-account.js';
import { logFiles, scratchFolder } from './log-files.js';
import { RULES, replayed, replayedByCommand, uninstalled, verdicts, withoutRevokedRules } from './scene.js';

const DAY = 86_400;

describe('an incident', () => {
  it('says how long the traffic was really gone, and a restore that was never made changes nothing later', async () => {
    const { account, db, failDeploy } = await uninstalled();
    for (const minutes of [5, 6, 7, 8]) {
      await failDeploy();
      await account.advance(minutes * 60);
      await account.terraform.authorize(db, RULES);
      await account.advance(2 * DAY);
    }
    await failDeploy();
    const { incidents, alerts } = await replayed(account, { maxRestoresPerHour: 1 });
    expect(incidents.map(({ result, holds, outageSeconds }) => [result, holds, outageSeconds])).toEqual(
      [300, 360, 420, 480, undefined].map((seconds) => ['restore', [], seconds]),
    );
    expect(incidents[0]).toMatchObject({
      groupId: db.id,
      time: expect.stringContaining('2026-12-01T10:00:00'),
      lost: { length: 3 },
    });
    expect(alerts).toBe(5);
  });

  it('ends where a wider rule allows the traffic, and expires if nothing does', async () => {
    const { account, db } = await uninstalled();
    const other = account.seed({ ingress: RULES });
    await Promise.all([account.terraform.wipe(db), account.terraform.wipe(other)]);
    await account.advance(600);
    await account.terraform.authorize(db, [tcp(5432, '10.0.0.0/16'), postgres(OFFICE), postgres(VPN)]);
    await account.advance(8 * DAY);
    await account.person.authorize(db, [tcp(80, APP)]);
    const { incidents, alertsPerWeek } = await replayed(account);
    const of = ({ id }) => incidents.find(({ groupId }) => groupId === id);
    expect([of(db), of(other)]).toMatchObject([
      { ending: 'fixed', outageSeconds: 660 },
      { ending: 'expired', outageSeconds: undefined },
    ]);
    expect(alertsPerWeek).toBe(3.5);
  });

  it.each([
    ['the defaults', {}, 'alert empty-group maybe-deliberate'],
    ['named responders', RESPONDERS_NAMED, 'restore empty-group'],
    ["a trial's settings", { ...RESPONDERS_NAMED, mode: 'alert' }, 'restore empty-group'],
    [
      'an override that only alerts',
      { ...RESPONDERS_NAMED, overrides: [{ match: { names: ['orders-*'] }, mode: 'alert', reason: 'x' }] },
      'alert empty-group alert-mode',
    ],
    [
      'an override that ignores it',
      { overrides: [{ match: { names: ['orders-*'] }, ignore: true, reason: 'x' }] },
      undefined,
    ],
  ])("of a person's wipe, under %s", async (_, settings, verdict) => {
    const { account, db } = await uninstalled();
    await account.person.wipe(db);
    expect(verdicts(await replayed(account, settings))).toEqual(verdict ? [verdict] : []);
  });

  it('is not made of healthy deploys and CI visits, in whatever order one second has them', async () => {
    const { account, db } = await uninstalled();
    await account.terraform.replace(db, [...RULES, postgres(WORKERS)]);
    await account.advance(3600);
    await account.ci.authorize(db, [ssh('198.51.100.7/32')]);
    await account.ci.revoke(db, [ssh('198.51.100.7/32')]);
    expect(await replayed(account, {}, withoutRevokedRules)).toMatchObject({ incidents: [], unknown: [], calls: 4 });
  });

  it('is found in a group that was created and deleted within the logs, and in one that a call names by name', async () => {
    const { account, failDeploy } = await uninstalled();
    const brief = await account.terraform.create({
      name: 'brief',
      vpcId: DUAL_STACK_VPC,
      ingress: RULES,
      egress: [tcp(443, APP)],
    });
    const named = account.seed({ name: 'named', vpcId: DEFAULT_VPC, ingress: [postgres(APP)] });
    await account.advance(3600);
    await failDeploy(brief);
    await account.advance(3600);
    await account.person.wipe(named);
    brief.setInUse(false);
    await account.terraform.delete(brief);
    const byName = (records) =>
      withoutRevokedRules(records).map((record) =>
        JSON.parse(JSON.stringify(record).replace(`"groupId":"${named.id}"`, '"groupName":"named"')),
      );
    const { incidents, unknown } = await replayed(account, {}, byName);
    expect([incidents, unknown]).toMatchObject([
      [{ groupName: 'brief', result: 'restore', ending: 'deleted' }, { groupId: named.id }],
      [],
    ]);
  });
});

describe('a past that the calls do not determine is unknown', () => {
  it.each([
    [
      'a Revoke by id with no rule in its record',
      (account, db) => account.person.revokeById(db, [RULES[0]]),
      'by its id',
    ],
    [
      'an edit of a rule that is older than the logs',
      (account, db) => account.person.modify(db, RULES[0], postgres(WORKERS)),
      'edited a rule',
    ],
  ])('up to %s, and what comes later is judged', async (_, act, why) => {
    const { account, db, failDeploy } = await uninstalled();
    await failDeploy();
    await account.terraform.authorize(db, RULES.slice(0, 2));
    await account.advance(60);
    const [before] = account.cloudtrail.records.splice(0);
    account.cloudtrail.records.push({ ...before, eventName: 'RunInstances' });
    await account.person.revoke(db, [RULES[1]]);
    await account.advance(3600);
    await account.person.authorize(db, [RULES[2]]);
    await act(account, db);
    await account.advance(3600);
    await failDeploy();
    const result = await replayed(account, {}, withoutRevokedRules);
    expect(result.unknown).toMatchObject([
      { groupId: db.id, until: '2026-12-01T11:01:01.000Z', why: expect.stringContaining(why) },
    ]);
    expect(verdicts(result)).toEqual(['restore failed-replace']);
  });

  it('but not after a Revoke by id of a rule that the logs show being added', async () => {
    const { account, db } = await uninstalled();
    await account.terraform.authorize(db, [postgres(WORKERS)]);
    await account.advance(3600);
    await account.person.revokeById(db, [postgres(WORKERS)]);
    const result = await replayed(account, {}, withoutRevokedRules);
    expect([verdicts(result), result.unknown]).toEqual([['alert rule-removed'], []]);
  });

  it('where a record is missing, up to the next call that shows the rule', async () => {
    const { account, db } = await uninstalled();
    for (const act of ['revoke', 'authorize', 'revoke']) {
      await account.person[act](db, RULES);
      await account.advance(DAY);
    }
    await account.person.authorize(db, RULES);
    const result = await replayed(account, {}, (records) => records.toSpliced(1, 1));
    expect(result).toMatchObject({
      incidents: [],
      unknown: [{ until: '2026-12-03T10:00:01.000Z', why: expect.stringContaining('A record is missing') }],
    });
  });

  it('for a request that CloudTrail left out, and for a deleted group that is older than the logs', async () => {
    const { account, db, failDeploy } = await uninstalled();
    const other = account.seed({ ingress: RULES });
    await account.person.authorize(other, [postgres(WORKERS)]);
    await failDeploy();
    db.setInUse(false);
    await account.person.delete(db);
    const omitted = { omitted: 'true' };
    const result = await replayed(account, {}, ([first, ...others]) => [
      { ...first, requestParameters: omitted, responseElements: omitted },
      ...others,
    ]);
    expect(result).toMatchObject({
      incidents: [],
      unknown: [{ groupId: null }, { groupId: db.id, why: expect.stringContaining('has been deleted') }],
    });
  });

  it('for a change that had not settled when the logs end, and behind a prefix list that no input shows', async () => {
    const { account, db } = await uninstalled();
    const list = account.ec2.groups.network.addPrefixList(5, 'IPv4', [WORLD]);
    await account.person.authorize(db, [ssh(list)]);
    await account.advance(3600);
    await account.terraform.wipe(db);
    const { unknown } = await replayedByCommand(account, logFiles(account).folder);
    expect(unknown.map(({ why }) => why)).toEqual([
      expect.stringContaining(list),
      'It had not settled when the logs end.',
    ]);
    const live = await replayedByCommand(account, '--live');
    expect(verdicts(live)[0]).toBe('alert open-to-world');
  });

  it('where the logs end long before the listing, but for groups that they show from their Create on', async () => {
    const { account, db, failDeploy } = await uninstalled();
    const young = await account.terraform.create({ ingress: RULES });
    await account.advance(3600);
    await Promise.all([failDeploy(), failDeploy(young)]);
    const records = [...account.cloudtrail.records];
    await account.advance(10 * DAY);
    await account.terraform.authorize(young, [postgres(WORKERS)]);
    const { folder } = logFiles(account, records);
    const result = await replayedByCommand(account, folder);
    expect(result.warnings).toEqual([expect.stringMatching(/listing is from 2026-12-11.*--listed-at/)]);
    expect(result.incidents).toMatchObject([{ groupId: young.id, result: 'restore' }]);
    expect(result.unknown.map(({ groupId }) => groupId)).toEqual([null, db.id, young.id]);
    expect((await replayedByCommand(account, folder, '--listed-at', '2026-12-01 11:30')).incidents).toContainEqual(
      expect.objectContaining({ groupId: db.id }),
    );
  });

  it('but not where the listing is older than the last calls', async () => {
    const { account, db, failDeploy } = await uninstalled();
    await account.terraform.authorize(db, [postgres(WORKERS)]);
    await account.advance(3600);
    const { groups } = logFiles(account);
    await account.advance(3600);
    await failDeploy();
    const { incidents } = await replayedByCommand(account, groups, logFiles(account).logs);
    expect(incidents).toMatchObject([{ result: 'restore', lost: { length: 4 } }]);
  });
});

it('ends with what is protected today, what is not and why, and the settings that match nothing', async () => {
  const { account, db } = await uninstalled();
  account.seed({ name: 'idle', ingress: RULES, inUse: false });
  account.seed({ name: 'k8s-web', tags: { 'elbv2.k8s.aws/cluster': 'a' }, ingress: RULES });
  account.seed({ name: 'theirs', ingress: RULES, ownerId: '444455556666' });
  await account.person.authorize(db, [postgres('192.0.2.9/32')]);
  await account.responder.wipe(account.seed({ name: 'host', ingress: RULES }));
  const overrides = [
    { match: { names: ['idle'] }, reason: 'Matches', restoreAfterDeploys: true },
    { match: { names: ['orders_db'] }, reason: 'Typo', ignore: true },
    { match: { names: ['*'] }, reason: 'Over', ignore: true, until: '2026-11-01' },
  ];
  const trustedCallers = [...RESPONDERS_NAMED.trustedCallers, 'arn:aws:iam::*:role/incident-responce'];
  const { folder, ...files } = logFiles(account);
  const policy = join(scratchFolder(), 'policy.json');
  writeFileSync(policy, JSON.stringify({ overrides, trustedCallers }));
  await account.advance(1200);
  const { coverage, emptiedBy } = await replayedByCommand(
    account,
    logFiles(account).logs,
    files.groups,
    files.interfaces,
    '--policy',
    policy,
    '--listed-at',
    'now',
  );
  const reasons = ({ reasons }) =>
    Object.fromEntries(reasons.map(({ hold, why, groups }) => [hold ?? why, groups.map(({ name }) => name)]));
  expect(coverage).toMatchObject({
    groups: 4,
    noIngress: [{ name: 'host' }],
    failedDeploy: { all: 2, some: 0, none: 1 },
    wipe: { all: 0, some: 1, none: 2 },
  });
  expect(reasons(coverage.failedDeploy)).toEqual({ managed: ['k8s-web'] });
  expect(reasons(coverage.wipe)).toMatchObject({
    unvouched: ['orders-db'],
    'not-in-use': ['idle'],
    managed: ['k8s-web'],
  });
  expect(coverage.unmatched.map(({ setting, why }) => `${setting} ${why.slice(0, 14)}`)).toEqual([
    'overrides[1] It matches no ',
    'overrides[2] It ended on 20',
    'trustedCallers[1] No such caller',
  ]);
  expect(emptiedBy).toMatchObject([{ arn: account.responder.arn, times: 1, isTrusted: true }]);
});

describe('the command', () => {
  it('gives the same answer from files and live, and live makes no call but reads', async () => {
    const { account, db, failDeploy } = await uninstalled();
    await failDeploy();
    await account.advance(600);
    await account.terraform.authorize(db, RULES);
    await account.advance(1800);
    const fromFiles = await replayedByCommand(account, logFiles(account).folder);
    account.forget();
    const live = await replayedByCommand(account, '--live');
    expect([live.incidents, live.coverage]).toEqual([fromFiles.incidents, fromFiles.coverage]);
    expect(live.incidents).toMatchObject([{ result: 'restore', outageSeconds: 600 }]);
    expect(account.requests(({ action, error }) => !/^(Describe|Get|Lookup)/.test(action) || !!error)).toEqual([]);
  });

  it("keeps users' text as text, in the terminal and in the page", async () => {
    const { account, failDeploy } = await uninstalled();
    await failDeploy(account.seed({ name: '<b>\u001b[2Jdb', ingress: RULES }));
    await account.advance(600);
    const { folder } = logFiles(account);
    const { out } = await cli(account, ['replay', folder]);
    expect(out).toMatch(
      /would restore {2}<b>\ufffd\[2Jdb .*the traffic did not come back.*Today's coverage after a wipe/s,
    );
    const page = join(scratchFolder(), 'replay.html');
    expect(await cli(account, ['replay', folder, '--out', page])).toMatchObject({ code: 0, out: '' });
    const html = readFileSync(page, 'utf8');
    expect([html.includes('<b>\ufffd'), html.includes('&lt;b&gt;'), html.includes('would have been restored')]).toEqual(
      [false, true, true],
    );
  });

  it.each([
    [[], 'or pass --live'],
    [['logs', '--live'], 'one of the two'],
    [['--live', '--listed-at', 'now'], 'cannot be used with'],
    [['--live', '--account', '1111'], '12 digits'],
    [['--live', '--logs-until', 'now'], 'cannot be used with'],
    [['--live', '--policy', 'no-such.yaml'], 'no-such.yaml'],
    [['no-such-folder'], 'no-such-folder'],
  ])('with %j says what is wrong', async (args, message) => {
    const { account } = await uninstalled();
    expect(await cli(account, ['replay', ...args])).toMatchObject({ code: 2, err: expect.stringContaining(message) });
  });
});

it('does not write its answer over one of its inputs', async () => {
  const { account, failDeploy } = await uninstalled();
  await failDeploy();
  const { logs, groups } = logFiles(account);
  const before = readFileSync(groups, 'utf8');
  const { code, err } = await cli(account, ['replay', logs, groups, '--out', groups]);
  expect([code, err]).toEqual([2, expect.stringContaining('is also an input')]);
  expect(readFileSync(groups, 'utf8')).toBe(before);
});
