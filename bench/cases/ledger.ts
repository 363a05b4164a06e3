import { readFileSync, statSync } from 'node:fs';
import type { Entry } from '../../core/ledger/entry.js';
import type { Rule } from '../../core/rules/rule.js';
import { DAY, isoTime, SECOND, wholeSecond } from '../../core/time.js';
import type { Bucket } from '../../functions/ports.js';
import { enter } from '../../functions/store/ledger.js';
import type { Account } from '../../sandbox/account.js';
import type { Group } from '../../sandbox/group.js';
import { ACCOUNT, principalArn, REGION } from '../../sandbox/identity.js';
import { PERSONAS } from '../../sandbox/personas.js';
import { type Figure, interleaved, middle, noted, number, ratio, type Spent, sum, tenfold } from '../figure.js';
import { withAccount } from '../process/account.js';
import { runCommand } from '../process/command.js';
import { usageOf } from '../process/function-process.js';
import { install, seedGroups } from '../region.js';
import { scratchFile } from '../scratch-file.js';

const GROUPS = 500;
const RULES = 10;
const DAYS = 90;
const A_MONTH = 3000;
const ROUNDS = 3;

interface Run extends Spent {
  elapsedMs: number;
  s3Requests: number;
  megabytes: number;
}

/** Every change swaps one address, as Terraform does it: a Revoke of the whole list, and an Authorize a second later. */
function changeOf(group: Group, turn: number, at: number): Entry[] {
  const rulesAt = (version: number): Rule[] =>
    Array.from({ length: RULES }, (_, index) => ({
      ...{ direction: 'ingress', protocol: 'tcp', fromPort: 8000, toPort: 8000 },
      peer: { kind: 'ipv4', cidr: index === 0 ? `10.1.${version >> 8}.${version & 255}/32` : `10.0.0.${index}/32` },
      description: `Client ${index} of ${group.name}`,
      id: `sgr-${(version * RULES + index).toString(16).padStart(17, '0')}`,
    }));
  const { terraform } = PERSONAS;
  const caller = { arn: principalArn(terraform), tool: 'terraform', userAgent: terraform.userAgent } as const;
  const common = { account: ACCOUNT, region: REGION, groupId: group.id, groupName: group.name, caller };
  return [
    { ...common, id: crypto.randomUUID(), time: isoTime(at), kind: 'revoke', added: [], removed: rulesAt(turn) },
    {
      ...common,
      id: crypto.randomUUID(),
      time: isoTime(at + SECOND),
      kind: 'authorize',
      added: rulesAt(turn + 1),
      removed: [],
    },
  ];
}

/** The ledger's own writer fills the bucket, without HTTP. */
async function fillLedger(account: Account, groups: readonly Group[], changes: number): Promise<void> {
  const objects = account.bucket;
  const bucket = {
    get: async (key) => (objects.has(key) ? { body: objects.get(key) ?? '', etag: 'any' } : undefined),
    put: async (key, body) => objects.set(key, body) && 'any',
  } satisfies Partial<Bucket> as Bucket;
  const clock = { now: () => account.clock.now(), sleep: async () => {} };
  const start = account.clock.now() - DAYS * DAY;
  for (let count = 0; count < changes; count++) {
    const at = wholeSecond(Math.round(start + ((count + 0.5) * DAYS * DAY) / changes));
    await enter({ bucket, clock }, changeOf(groups[count % GROUPS] as Group, Math.floor(count / GROUPS), at));
  }
}

/** The command line's process and the function's invocations together. `check` is given what the command wrote. */
async function measure(account: Account, args: string[], check: (output: string) => boolean): Promise<Run> {
  account.forget();
  account.coolDown();
  const words = [...args, '--since', `${DAYS + 1} days ago`];
  const { stdout, elapsedMs, ...own } = await runCommand(account, words);
  const file = args.find((word) => word.endsWith('.html'));
  if (!check(file ? readFileSync(file, 'utf8') : stdout)) throw new Error(`${words.join(' ')} left changes out.`);
  return {
    cpuMs: own.cpuMs + sum(account.lambda.invocations.map(({ result }) => usageOf(result).cpuMs)),
    peakMb: own.peakMb,
    elapsedMs,
    s3Requests: account.requests({ service: 's3' }).length,
    megabytes: (file ? statSync(file).size : stdout.length) / 1e6,
  };
}

type Commands = Record<string, () => Promise<Run>>;

async function commandsIn(account: Account, changesAMonth: number): Promise<Commands> {
  const groups = seedGroups(account, GROUPS, RULES);
  const changes = (changesAMonth * DAYS) / 30;
  await install(account);
  await fillLedger(account, groups, changes);
  account.clock.run();
  const [groupId, ofGroup] = [groups[0]?.id ?? '', (2 * changes) / GROUPS];
  const page = ['--out', scratchFile('report.html')];
  const counts = (calls: number) => (html: string) => html.includes(`>${calls.toLocaleString('en-US')}<`);
  return {
    '`changes` for one group': () =>
      measure(account, ['changes', groupId, '--json'], (json) => JSON.parse(json).changes.length === ofGroup),
    '`report` on one group': () => measure(account, ['report', groupId, ...page], counts(ofGroup)),
    '`report` on the region': () => measure(account, ['report', ...page], counts(2 * changes)),
  };
}

function figuresOf(what: string, [large, small]: [Run[], Run[]]): Figure[] {
  const [seconds, requests] = [middle(small, 'elapsedMs') / 1000, middle(small, 's3Requests')];
  return [
    noted(
      `${what}, 90 days of 3,000 changes a month`,
      `${number(seconds)} s elapsed; ${number(requests)} S3 requests; ${number(middle(small, 'megabytes'))} MB written`,
    ),
    ...tenfold(`${what}, ten times the changes`, [large, small]),
    ratio(`${what}, ten times the changes: S3 requests`, middle(large, 's3Requests'), requests, 'requests', 10),
  ];
}

export function ledger(): Promise<Figure[]> {
  return withAccount((usual) =>
    withAccount(async (busy) => {
      const [small, large] = [await commandsIn(usual, A_MONTH), await commandsIn(busy, 10 * A_MONTH)];
      const figures: Figure[] = [];
      for (const [what, run] of Object.entries(small)) {
        figures.push(...figuresOf(what, await interleaved(ROUNDS, large[what] as typeof run, run)));
      }
      return figures;
    }),
  );
}
