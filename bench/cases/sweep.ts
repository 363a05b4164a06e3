import { DAY } from '../../core/time.js';
import type { Account } from '../../sandbox/account.js';
import type { Request } from '../../sandbox/gateway.js';
import { bareDescribe } from '../baselines.js';
import { atMost, exactly, type Figure, interleaved, middle, noted, number, ratio, tenfold } from '../figure.js';
import { withAccount } from '../process/account.js';
import { type Usage, usageOf } from '../process/function-process.js';
import { deployed, FULL_GROUP, install, quietSweep, seedGroups } from '../region.js';
import { firstSweep } from './first-sweep.js';

/** EC2's default quota for a region. */
const MOST_GROUPS = 2500;
/** Single runs of either side differ by up to a tenth. */
const ROUNDS = 7;

export function requestsOfQuietSweep(requests: readonly Request[], what: string): Figure[] {
  const ec2 = requests.filter(({ service }) => service === 'ec2');
  const aboutGroups = requests.filter(({ input }) =>
    JSON.stringify({ ...input, Body: '', ContinuationToken: '' }).includes('sg-0'),
  );
  return [
    exactly(`${what}: calls that name a group`, aboutGroups.length, 0, { detail: `${ec2.length} EC2 calls in all` }),
    atMost(`${what}: S3 requests`, requests.filter(({ service }) => service === 's3').length, 10),
  ];
}

/** A quarter of an hour after the last sweep, the function is cold. */
async function coldSweep(account: Account): Promise<Usage> {
  account.coolDown();
  return usageOf((await quietSweep(account)).result);
}

const cpu = (usages: Usage[]): number => middle(usages, 'cpuMs');
const wall = (usages: Usage[]): number => middle(usages, 'wallMs');
const peak = (usages: Usage[]): number => Math.max(...usages.map(({ peakMb }) => peakMb));

/** All in one account, because filling it takes longer than any of the measurements. */
export function largestAccount(): Promise<Figure[]> {
  return withAccount(async (account) => {
    const first = await firstSweep(account, seedGroups(account, MOST_GROUPS, FULL_GROUP));
    // This one takes in the record that the restore changed.
    await quietSweep(account);
    return [...first, ...(await quietSweeps(account)), ...(await thoroughSweep(account))];
  });
}

async function quietSweeps(account: Account): Promise<Figure[]> {
  const sweep = deployed(account, 'sweep');
  const bare = { ...sweep, code: { ...sweep.code, file: await bareDescribe() } };
  let requests: Request[] = [];
  const describe = async (): Promise<Usage> => {
    requests = account.requests({ who: 'sweep' });
    const pageSize = requests.find(({ action }) => action === 'DescribeSecurityGroups')?.input.MaxResults;
    return usageOf(await account.lambda.invoke(bare, JSON.stringify({ pageSize })));
  };
  const [sweeps, describes] = await interleaved(ROUNDS, () => coldSweep(account), describe);
  const tenth = await withAccount(async (smaller) => {
    seedGroups(smaller, MOST_GROUPS / 10, FULL_GROUP);
    await install(smaller);
    return [await coldSweep(smaller), await coldSweep(smaller), await coldSweep(smaller)];
  });
  const what = 'Quiet sweep of 2,500 groups';
  return [
    ...requestsOfQuietSweep(requests, what),
    ratio(`${what}, against a bare describe: CPU time`, cpu(sweeps), cpu(describes), 'ms', 1.5),
    noted(
      `${what}, against a bare describe: elapsed time`,
      `${number(wall(sweeps))} against ${number(wall(describes))} ms`,
    ),
    atMost(`${what}: memory`, peak(sweeps), 512, { unit: 'MB' }),
    ...tenfold('Quiet sweep, 2,500 groups against 250', [sweeps, tenth]),
  ];
}

async function thoroughSweep(account: Account): Promise<Figure[]> {
  await account.advance(DAY / 1000);
  const { cpuMs, peakMb } = await coldSweep(account);
  if (account.requests({ action: 'DescribeSecurityGroupRules' }).length === 0) throw new Error('It read no rule tags.');
  const count = (service: string): number => account.requests({ who: 'sweep', service }).length;
  const what = 'Daily thorough sweep of 2,500 groups';
  return [
    noted(what, `${number(cpuMs / 1000)} s CPU; ${count('ec2')} EC2 calls; ${count('s3')} S3 requests`),
    atMost(`${what}: memory`, peakMb, 512, { unit: 'MB' }),
  ];
}

export function beyondTheQuota(): Promise<Figure[]> {
  return withAccount(async (account) => {
    const groups = seedGroups(account, 10_000, 10);
    await install(account);
    const { cpuMs, peakMb } = await coldSweep(account);
    const stored = groups.filter(({ id }) => account.bucket.has(`groups/${id}.json`));
    const detail = `the quiet sweep: ${number(cpuMs / 1000)} s CPU, ${number(peakMb)} MB`;
    return [
      exactly('10,000 groups of 10 rules: stored by the first sweep, then swept again', stored.length, groups.length, {
        detail,
      }),
    ];
  });
}
