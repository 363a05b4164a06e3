import { expect, it, vi } from 'vitest';
import { EXIT } from '../../cli/failure.js';
import { readFiles } from '../../cli/replay/read/files.js';
import { readLive } from '../../cli/replay/read/live.js';
import { DAY, MINUTE } from '../../core/time.js';
import { withoutPermission } from '../cli/shell.js';
import { type Account, faults, freshAccount, OFFICE, postgres, tcp, VPN } from '../fresh-account.js';
import { logFiles } from './log-files.js';

const LOOKUP = { action: 'LookupEvents' };

function live(account: Account, { since, env, progress = () => {} } = {}) {
  for (const [name, value] of Object.entries(env ?? account.environment())) vi.stubEnv(name, value);
  const clock = { now: () => account.clock.now(), sleep: (ms: number) => account.advance(ms / 1000) };
  return readLive({ since }, { progress }, clock);
}

async function anHourAfterAWipe() {
  const account = await freshAccount({ deploy: false, trail: false });
  const list = account.ec2.groups.network.addPrefixList(5, 'ipv4', [VPN]);
  const db = account.seed({ ingress: [postgres(list)] });
  await account.person.wipe(db);
  await account.advance(3600);
  return { account, db, list };
}

it('gives the same calls, groups and network as the files of the account do', async () => {
  const { account, db } = await anHourAfterAWipe();
  await account.terraform.create({ ingress: [postgres(OFFICE)], inUse: false });
  await account.terraform.authorize(db, [postgres(VPN)]);
  const past = await live(account);
  const files = await readFiles([logFiles(account).folder], {}, { progress: () => {} });
  const { account: id, region, groups, inUse, vpcs } = files;
  expect(past).toMatchObject({ account: id, region, groups, inUse, vpcs });
  expect(new Set(past.calls)).toEqual(new Set(files.calls));
  expect(past.calls).toHaveLength(4);
});

it('pages without being throttled, shows its progress, and only reads', async () => {
  const { account, db } = await anHourAfterAWipe();
  for (let visit = 0; visit < 60; visit++) {
    await account.ci.authorize(db, [tcp(22, OFFICE)]);
    await account.ci.wipe(db);
  }
  account.forget();
  const progress = vi.fn();
  expect((await live(account, { progress })).calls).toHaveLength(121);
  expect(account.requests(LOOKUP).map(({ input, error }) => [input.MaxResults, error])).toEqual(
    Array(11).fill([50, undefined]),
  );
  expect(account.requests().filter(({ action }) => !/^(Describe|Get|Lookup)/.test(action))).toEqual([]);
  expect(progress).toHaveBeenCalledWith('Looking up events', '50 found, 1 of 9: AuthorizeSecurityGroupIngress');
});

it.each([
  ['throttling by others', faults.throttle, 12],
  ['an error of CloudTrail', faults.serverError, 2],
  ['a lost reply', faults.dropReply, 1],
])('outlasts %s', async (_what, fault, times) => {
  const { account } = await anHourAfterAWipe();
  const { hits } = account.intercept(LOOKUP, fault, { skip: 2, times });
  expect((await live(account)).calls).toHaveLength(1);
  expect(hits).toHaveLength(times);
});

it('gives up on throttling that does not end', async () => {
  const { account } = await anHourAfterAWipe();
  account.intercept(LOOKUP, faults.throttle, { times: Infinity });
  await expect(live(account)).rejects.toMatchObject({
    exitCode: EXIT.broken,
    message: expect.stringContaining('ThrottlingException'),
  });
});

it('has neither the call nor the rule of a change that is made while it runs', async () => {
  const { account, db } = await anHourAfterAWipe();
  const change = faults.before(() => account.person.authorize(db, [postgres(OFFICE)], 'egress'));
  account.intercept(LOOKUP, async (...args) => account.advance(2).then(() => change(...args)));
  const past = await live(account);
  expect(db.egress()).toHaveLength(2);
  expect([past.calls.length, past.groups[0].rules.length]).toEqual([1, 1]);
});

it('does not claim to cover the minutes whose calls may not have arrived', async () => {
  const { account, db } = await anHourAfterAWipe();
  account.cloudtrail.history.delaySeconds = 300;
  await account.person.authorize(db, [postgres(OFFICE)]);
  const past = await live(account);
  expect(past.calls).toHaveLength(1);
  expect(past.listedAt - past.until).toBe(15 * MINUTE);
  expect(past.warnings).toEqual([expect.stringContaining('some minutes late')]);
});

it('starts at --since, but no earlier than CloudTrail still reaches when the lookup ends', async () => {
  const { account } = await anHourAfterAWipe();
  const since = account.clock.now() - 30 * MINUTE;
  expect(await live(account, { since })).toMatchObject({ since, calls: [] });
  await account.advance(1);
  const past = await live(account, { since: since - 100 * DAY });
  expect(account.clock.now() - past.since).toBeCloseTo(90 * DAY, -2);
  expect(past.warnings[0]).toContain('keeps 90 days');
  await expect(live(account, { since: since + DAY })).rejects.toThrow('--since is in the future');
});

it('reads a prefix list that only a call names, and does without it if it may not', async () => {
  const { account, list } = await anHourAfterAWipe();
  expect((await live(account)).prefixLists).toEqual(new Map([[list, [VPN]]]));
  const limited = await live(account, withoutPermission(account, 'ec2:GetManagedPrefixListEntries'));
  expect(limited.prefixLists).toEqual(new Map());
});

it.each([
  'cloudtrail:LookupEvents',
  'ec2:DescribeSecurityGroups',
  'ec2:DescribeSecurityGroupRules',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeVpcs',
])('names %s when it is not allowed', async (right) => {
  const { account } = await anHourAfterAWipe();
  await expect(live(account, withoutPermission(account, right))).rejects.toMatchObject({
    exitCode: EXIT.noAccess,
    message: expect.stringContaining(`not allowed ${right}.`),
  });
});
