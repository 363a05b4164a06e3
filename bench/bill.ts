import { parseSettings } from '../infra/parse-settings.js';
import type { Account } from '../sandbox/account.js';
import { sum } from './figure.js';
import { PRICES, priceOf } from './prices.js';
import { usageOf } from './process/function-process.js';

export const DAYS = 30;
const OLD_VERSION_DAYS = 30;
const LOG_MONTHS = 3;
const IDLE_POLLS = 15 * 60 * 24 * DAYS;
const REQUEST_SECONDS = 0.05;
/** Lambda gives a function one whole CPU at this size, and a share of one below it. */
const MB_PER_CPU = 1769;
/** Lambda's own START, END and REPORT lines. */
const LOG_BYTES_PER_INVOCATION = 400;
const GB = 1024 ** 3;
/** In a dashboard's body, or in an alarm. */
const METRIC = /SgGuardrail\\",\\"(\w+)|"MetricName":"(\w+)","Namespace":"SgGuardrail"/g;

const settings = parseSettings({});

export const SWEEPS = (DAYS * 24 * 60) / settings.sweepMinutes;

/** In dollars, by what is paid for. */
type Bill = Record<string, number>;

/** What `times` repeats a month cost of what the account has just seen, once the history is full. */
export function billOf(account: Account, times: number): Bill {
  const { invocations } = account.lambda;
  const requests = account.requests(({ who }) => invocations.some((invocation) => invocation.who === who));
  const gigabytes = ({ lambda }: (typeof invocations)[number]): number =>
    Number(lambda.code.environment.AWS_LAMBDA_FUNCTION_MEMORY_SIZE) / 1024;
  // Every invocation pays for a cold start, and for its requests one after another.
  const startMs = Math.min(...invocations.map(({ result }) => usageOf(result).lifetimeCpuMs - usageOf(result).cpuMs));
  const computing = sum(
    invocations.map(({ result }) => ((startMs + usageOf(result).cpuMs) / 1000) * (MB_PER_CPU / 1024)),
  );
  const waiting = requests.length * REQUEST_SECONDS * Math.max(0, ...invocations.map(gigabytes));
  const records: { eventSource?: string }[] = invocations.flatMap(({ payload }) => JSON.parse(payload).Records ?? []);
  const messages = records.filter(({ eventSource }) => eventSource === 'aws:sqs').length;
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
    'SQS and SNS': sum(requests.map(priceOf)) - paidTo('s3') - paidTo('events') + 3 * messages * PRICES.sqsRequest,
    ...(paidTo('events') > 0 && { EventBridge: paidTo('events') }),
    logs: logGb * (PRICES.logGbIn + LOG_MONTHS * PRICES.logGb),
  };
  account.forget();
  return Object.fromEntries(Object.entries(once).map(([name, dollars]) => [name, dollars * times]));
}

export function billOfBucket({ bucket }: Account): Bill {
  return { S3: (sum([...bucket.values()].map(({ length }) => length)) / GB) * PRICES.s3Gb };
}

export function countOf({ deployed }: Account, type: string): number {
  return deployed?.template.ofType(`AWS::${type}`).length ?? Number.NaN;
}

/** What the stack costs by being there. */
export function billOfStack(account: Account): Bill {
  // The alarms and the dashboard name every metric of our own.
  const text = JSON.stringify(account.deployed?.template.resources);
  const metrics = new Set([...text.matchAll(METRIC)].map(([, shown, watched]) => shown ?? watched));
  return {
    'idle polling': countOf(account, 'Lambda::EventSourceMapping') * IDLE_POLLS * PRICES.sqsRequest,
    alarms: countOf(account, 'CloudWatch::Alarm') * PRICES.alarm,
    metrics: metrics.size * PRICES.metric,
  };
}

export function total(bills: Bill[]): { dollars: number; detail: string } {
  const items = new Map<string, number>();
  for (const [name, dollars] of bills.flatMap(Object.entries)) items.set(name, (items.get(name) ?? 0) + dollars);
  const detail = [...items].map(([name, dollars]) => `${name} ${dollars.toFixed(2)}`).join(', ');
  return { dollars: sum([...items.values()]), detail };
}
