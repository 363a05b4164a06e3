import { parseSettings } from '../../infra/parse-settings.js';
import type { Account } from '../../sandbox/account.js';
import type { Group } from '../../sandbox/group.js';
import { synthesize } from '../../sandbox/stack/synth.js';
import { atMost, type Figure, noted, sum } from '../figure.js';
import { PRICES, priceOf } from '../prices.js';
import { withAccount } from '../process/account.js';
import { usageOf } from '../process/function-process.js';
import { FULL_GROUP, failReplace, install, quietSweep, requireRules, rulesOf, seedGroups } from '../region.js';

const GROUPS = 500;
const CHANGES = 3000;
const FAILED_CHANGES = 30;
const DAYS = 30;
const OLD_VERSION_DAYS = 30;
const LOG_MONTHS = 3;
const IDLE_POLLS = 15 * 60 * 24 * DAYS;
const REQUEST_SECONDS = 0.05;
/** Lambda gives a function one whole CPU at this size, and a share of one below it. */
const MB_PER_CPU = 1769;
/** Lambda's own START, END and REPORT lines. */
const LOG_BYTES_PER_INVOCATION = 400;
const GB = 1024 ** 3;

const settings = parseSettings({});

/** In dollars, by what is paid for. */
type Bill = Record<string, number>;

/** What `times` repeats a month cost of what the account has just seen, once the history is full. */
function billOf(account: Account, times: number): Bill {
  const { invocations } = account.lambda;
  const requests = account.requests({ who: /^(guard|sweep|ledger)$/ });
  const gigabytes = ({ lambda }: (typeof invocations)[number]): number =>
    Number(lambda.code.environment.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) / 1024;
  // Every invocation pays for a cold start, and for its requests one after another.
  const startMs = Math.min(...invocations.map(({ result }) => usageOf(result).lifetimeCpuMs - usageOf(result).cpuMs));
  const computing = sum(
    invocations.map(({ result }) => ((startMs + usageOf(result).cpuMs) / 1000) * (MB_PER_CPU / 1024)),
  );
  const waiting = requests.length * REQUEST_SECONDS * Math.max(...invocations.map(gigabytes));
  const messages = sum(invocations.map(({ payload }) => JSON.parse(payload).Records?.length ?? 0));
  const keptGb = requests.map(({ input: { Key = '', Body = '' } }) => {
    const days = OLD_VERSION_DAYS + (/^(snapshots|incidents|ledger)\//.test(String(Key)) ? settings.historyDays : 0);
    return (String(Body).length / GB) * (days / DAYS);
  });
  const logGb = sum(invocations.map(({ log }) => log.length + LOG_BYTES_PER_INVOCATION)) / GB;
  const paidTo = (service: string): number => sum(requests.filter((one) => one.service === service).map(priceOf));
  const once = {
    Lambda: invocations.length * PRICES.lambdaRequest + (computing + waiting) * PRICES.lambdaArmGbSecond,
    S3: paidTo('s3') + sum(keptGb) * PRICES.s3Gb,
    // A message is sent, received and deleted.
    'SQS and SNS': sum(requests.map(priceOf)) - paidTo('s3') + 3 * messages * PRICES.sqsRequest,
    logs: logGb * (PRICES.logGbIn + LOG_MONTHS * PRICES.logGb),
  };
  account.forget();
  return Object.fromEntries(Object.entries(once).map(([name, dollars]) => [name, dollars * times]));
}

async function billOfUse(account: Account): Promise<Bill[]> {
  const [changed, broken] = seedGroups(account, GROUPS, FULL_GROUP) as [Group, Group];
  await install(account);
  const bills: Bill[] = [{ S3: (sum([...account.bucket.values()].map(({ length }) => length)) / GB) * PRICES.s3Gb }];
  const measure = async (times: number, act: () => Promise<unknown>): Promise<void> => {
    account.coolDown();
    await act();
    await account.settle();
    bills.push(billOf(account, times));
  };
  // Each event in an invocation of its own, as when they come seconds apart.
  let arrived = 0;
  account.events.delays = () => [arrived++ % 2];

  const oneSwapped = rulesOf(0, FULL_GROUP + 1).slice(1);
  await measure(CHANGES - FAILED_CHANGES, () => account.terraform.replace(changed, oneSwapped));
  // There are about as many changes as sweeps, so this sweep has one changed record to take in.
  await measure((DAYS * 24 * 60) / settings.sweepMinutes - DAYS, () => quietSweep(account));
  await measure(FAILED_CHANGES, () => failReplace(account, broken));
  requireRules(broken, FULL_GROUP);
  await account.advance(24 * 3600);
  await measure(DAYS, () => quietSweep(account));
  return bills;
}

export async function cost(): Promise<Figure[]> {
  const text = JSON.stringify((await synthesize({})).template);
  const resources = (type: string): number => text.split(`"Type":"AWS::${type}"`).length - 1;
  // The alarms and the dashboard name every metric of our own.
  const metrics = new Set([...text.matchAll(/SgGuardrail\\",\\"(\w+)/g)].map(([, name]) => name));
  const bills = [
    ...(await withAccount(billOfUse)),
    { 'idle polling': resources('Lambda::EventSourceMapping') * IDLE_POLLS * PRICES.sqsRequest },
    { alarms: resources('CloudWatch::Alarm') * PRICES.alarm, metrics: metrics.size * PRICES.metric },
  ];
  const items = new Map<string, number>();
  for (const [name, dollars] of bills.flatMap(Object.entries)) items.set(name, (items.get(name) ?? 0) + dollars);
  const detail = [...items].map(([name, dollars]) => `${name} ${dollars.toFixed(2)}`).join(', ');
  const dashboards = resources('CloudWatch::Dashboard') * PRICES.dashboard;
  return [
    atMost('A month with 500 groups and 3,000 changes', sum([...items.values()]), 2, { unit: 'USD', detail }),
    noted('The dashboard, in an account that already has three', `${dashboards} USD more`),
  ];
}
