import { PassThrough, Writable } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { run } from '../../cli/program.js';
import { type Account, freshAccount, OFFICE, postgres, VPN } from '../fresh-account.js';

export const RULES = [postgres(OFFICE, { description: 'office' }), postgres(VPN)];

/** Whom the command line names as the sender of a request. */
export const operator = 'arn:aws:iam::111122223333:user/operator';

interface Shell {
  /** Variables on top of the account's. Undefined unsets one. */
  env?: Record<string, string | undefined>;
  /** Makes every stream a terminal, and is asked for what the user types at a question. */
  user?: () => string | Promise<string>;
}

/** Runs the command line in this process. When it sleeps, the account's time passes. */
export async function cli(account: Account, args: string | string[], { env, user }: Shell = {}) {
  const variables = { ...account.environment(), TZ: 'UTC', TERM: 'xterm', NO_COLOR: '1', ...env };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());

  const isTTY = user !== undefined;
  const stdin = Object.assign(new PassThrough(), { isTTY });
  const written = { out: '', err: '' };
  const output = (name: 'out' | 'err') => {
    const write = (chunk: Buffer, _encoding: string, done: () => void) => {
      written[name] += chunk;
      if (String(chunk).endsWith('[y/N] ')) Promise.resolve(user?.()).then((typed) => stdin.end(typed));
      done();
    };
    return Object.assign(new Writable({ write }), { isTTY });
  };
  const clock = {
    now: () => account.clock.now(),
    sleep: (milliseconds: number) => account.advance(milliseconds / 1000),
  };
  const words = typeof args === 'string' ? args.split(' ') : args;
  const code = await run(words, { stdin, stdout: output('out'), stderr: output('err') }, clock);
  return { code, ...written };
}

/** The variables of someone who may do everything but this. */
export function withoutPermission(account: Account, Action: string): Shell {
  const everything = { Effect: 'Allow', Action: '*', Resource: '*' } as const;
  const policy = [everything, { ...everything, Effect: 'Deny', Action } as const];
  return { env: account.environment({ who: 'limited', name: 'limited', policy }) };
}

/** Terraform has emptied orders-db, and the guardrail has alerted and held back. */
export async function heldLoss(options?: Parameters<typeof freshAccount>[0]) {
  const account = await freshAccount(options);
  const db = await account.group({ name: 'orders-db', ingress: RULES }, account.terraform);
  await account.terraform.wipe(db);
  await account.settle();
  return { account, db };
}

/** The id of a group's oldest open incident. */
export async function incidentOf(account: Account, group: { id: string }): Promise<string> {
  return (await account.control({ action: 'status', groupId: group.id })).open[0].incidentId;
}

/** The arguments of the command that the output prints after this label. */
export function printed(out: string, label: string): string {
  return new RegExp(`${label}: node_modules/\\.bin/sg-guardrail (.*)`).exec(out)?.[1] ?? `no-line-after ${label}`;
}

/** Groups that stood before the install, and that Terraform has since emptied. */
export async function manyLosses(count: number, ingress = RULES) {
  const account = await freshAccount({ deploy: false });
  account.ec2.groups.ruleQuota = 1000;
  const groups = Array.from({ length: count }, (_, n) => account.seed({ name: `db-${n}`, ingress }));
  await account.deploy();
  account.subscriptions.push({ deliver: () => {} });
  await account.settle();
  for (const group of groups) await account.terraform.wipe(group);
  await account.advance(90);
  return { account, groups };
}

/** The payloads that reached the control function. */
export function invoked(account: Account) {
  return account.requests({ action: 'Invoke' }).map(({ input }) => JSON.parse(String(input.Payload)));
}
