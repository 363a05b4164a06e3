import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { change, plan, replaced, rule } from '../../bench/plans/plans.js';
import { PERSONAS } from '../../sandbox/personas.js';
import { scratch } from '../check/running.js';
import { APP, faults, freshAccount, OFFICE, postgres, VPN } from '../fresh-account.js';
import { RULES } from './shell.js';

const { saved } = scratch();
const PG = 'aws_security_group_rule.pg';
const list = ({ id }, ...ranges) => ({ ...rule(5432, ...ranges), security_group_id: id });

/** Says that it has started, and each signal that it gets. It ends with the code that it reads. */
const DEPLOY = `
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => console.log(name));
  process.stdin.on('data', (code) => process.exit(Number(code)));
  console.log('started');`;

function started(planned, env, command = [process.execPath, '-e', DEPLOY]) {
  const args = ['dist/cli/main.js', 'run', '--plan', saved('plan.json', planned), '--', ...command];
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, detached: true });
  let out = '';
  child.stdout.on('data', (chunk) => {
    out += chunk;
  });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[code], error]) => ({
    code,
    out,
    error,
  }));
  const says = async (words) => {
    while (!out.includes(words))
      await Promise.race([
        once(child.stdout, 'data'),
        ended.then(({ error }) => out.includes(words) || Promise.reject(new Error(error))),
      ]);
  };
  return { child, says, ended, exit: (code) => child.stdin.write(String(code)) && ended };
}

/** `run` around an apply that repeats an address, while CloudTrail is 45 s behind. */
async function failingApply({
  settings,
  first,
  planOf = (db) => replaced(PG, list(db, OFFICE, VPN), list(db, OFFICE, VPN, VPN)),
  asks = [...RULES, RULES[1]],
} = {}) {
  const account = await freshAccount({ settings });
  const db = await account.group({ ingress: RULES }, account.terraform);
  await first?.(account, db);
  account.forget();
  account.events.delays = () => [45];
  const run = started(plan([planOf(db)]), account.environment(PERSONAS.terraform));
  await run.says('started');
  await account.terraform.replace(db, asks);
  return { account, db, ...run };
}

describe('after a failed deploy, run', () => {
  it('has the rules back before any event, says what to do next, and keeps the exit code', async () => {
    const { account, db, exit } = await failingApply();
    const { code, out, error } = await exit(7);
    expect([code, out, db.ingress()]).toEqual([7, 'started\n', RULES]);
    expect(error).toContain(`${db.id}: 2 rules restored.`);
    expect(error).toContain('sg-guardrail imports plan.json --live');

    await account.settle();
    expect(account.writes()).toHaveLength(1);
    expect(account.alerts()).toMatchObject([
      {
        outcome: 'restored',
        caller: { arn: account.terraform.arn },
        notes: [expect.stringContaining('before CloudTrail')],
      },
    ]);
  });

  it.each([
    ['mode: alert', { settings: { mode: 'alert' } }, 'alert mode'],
    ['a pause', { first: (account) => account.control({ action: 'pause' }) }, 'paused'],
    [
      'a quarantine',
      {
        first: (account, { id }) =>
          account.control({ action: 'quarantine', groupId: id, reason: 'a', keepRules: true }),
      },
      'quarantine',
    ],
  ])('is stopped by %s, and says what is lost', async (_, given, why) => {
    const { account, db, exit } = await failingApply(given);
    const { code, error } = await exit(1);
    expect(error).toMatch(
      new RegExp(`2 rules STILL LOST.*Still lost\\..*${why}.*! ingress tcp 5432 from ${OFFICE}`, 's'),
    );
    await account.settle();
    expect([code, db.ingress(), account.writes()]).toEqual([1, [], []]);
  });

  it('waits for the event of a rule that was closed just before the deploy, and leaves that rule out', async () => {
    const first = async (account, db) => {
      account.events.delays = () => [45];
      await account.responder.revoke(db, [postgres(VPN)]);
      await account.advance(5);
    };
    const { account, db, exit } = await failingApply({ first });
    expect((await exit(1)).error).toMatch(
      /already lacks 1 rule.*2 rules STILL LOST.*No CloudTrail event says.*missing already/s,
    );
    await account.settle();
    expect(db.ingress()).toEqual([RULES[0]]);
  });

  it('names the rules that the plan drops, and puts none of them back', async () => {
    const planOf = (db) => replaced(PG, list(db, OFFICE, VPN), list(db, APP, APP));
    const { db, exit } = await failingApply({ planOf, asks: [postgres(APP), postgres(APP)] });
    expect([(await exit(1)).error, db.ingress()]).toEqual([expect.stringContaining('2 rules removed as planned'), []]);
  });

  it('calls the rules lost, and leaves them to the events, when the plan does not know the new list', async () => {
    const planOf = (db) =>
      change(PG, {
        before: list(db, OFFICE, VPN),
        after: list(db, OFFICE, null),
        actions: ['delete', 'create'],
        unknown: { cidr_blocks: [false, true] },
      });
    const { account, db, exit } = await failingApply({ planOf });
    expect((await exit(1)).error).toMatch(/2 rules STILL LOST\.\n.*does not know the new list/);
    await account.settle();
    expect([db.ingress(), account.alerts().length]).toEqual([RULES, 1]);
  });

  it('says that rules are still lost when a failed job is run again', async () => {
    const first = async (account, db) => {
      await account.terraform.replace(db, [...RULES, RULES[1]]);
      await account.settle();
    };
    const { exit } = await failingApply({ settings: { mode: 'alert' }, first });
    expect((await exit(1)).error).toMatch(/The deploy failed.*2 rules STILL LOST.*Open: inc-/s);
  });

  it('neither prints nor logs a sensitive value', async () => {
    const planOf = (db) =>
      change(PG, {
        before: list(db, OFFICE, VPN),
        after: list(db, OFFICE, VPN, APP, APP),
        actions: ['delete', 'create'],
        sensitive: true,
      });
    const { account, db, exit } = await failingApply({ planOf });
    const { error } = await exit(1);
    expect([db.ingress(), error]).toEqual([RULES, expect.stringContaining('2 rules with a sensitive value')]);
    expect([OFFICE, VPN, APP, db.id].filter((value) => error.includes(value))).toEqual([]);
    expect([...account.logs(), ...account.bucket.values()].join()).not.toContain(APP);
  });

  it('keeps the exit code when the guardrail fails, and does not say that all is well', async () => {
    const { account, exit } = await failingApply();
    account.intercept({ action: 'Invoke' }, faults.refuse('AccessDeniedException', 403));
    expect(await exit(9)).toMatchObject({
      code: 9,
      error: expect.stringMatching(/rules may be missing.*lambda:InvokeFunction/),
    });
  });

  it('asks again when an answer is lost, and writes once', async () => {
    const { account, exit } = await failingApply();
    account.intercept({ action: 'Invoke' }, faults.dropReply);
    expect([(await exit(1)).error, account.writes().length]).toEqual([expect.stringContaining('2 rules restored'), 1]);
  });
});

describe('run', () => {
  const elsewhere = plan([replaced(PG, list({ id: 'sg-0123abcd' }, APP), list({ id: 'sg-0123abcd' }, APP, VPN))]);

  it('says nothing about a deploy that succeeds', async () => {
    const { account, exit } = await failingApply({ asks: RULES });
    expect([await exit(0), account.writes()]).toEqual([{ code: 0, out: 'started\n', error: '' }, []]);
  });

  it('runs the deploy when the guardrail cannot be reached', async () => {
    const { says, exit } = started(elsewhere, {});
    await says('started');
    expect(await exit(3)).toMatchObject({
      code: 3,
      error: expect.stringMatching(/could not be reached.*was not told/s),
    });
  });

  it('says when the plan is for another account, and runs it', async () => {
    const account = await freshAccount();
    const { says, exit } = started(elsewhere, account.environment());
    await says('started');
    expect(await exit(0)).toMatchObject({
      code: 0,
      error: expect.stringContaining('does not match account 111122223333'),
    });
  });

  it.each([
    ['SIGINT', 'alone', 1],
    ['SIGINT', 'with its process group', -1],
    ['SIGTERM', 'alone', 1],
  ])('passes on one %s that it gets %s, and still restores', async (signal, _, sign) => {
    const { db, child, says, exit } = await failingApply();
    process.kill(sign * child.pid, signal);
    await says(signal);
    expect([await exit(1), db.ingress()]).toMatchObject([{ code: 1, out: `started\n${signal}\n` }, RULES]);
  });

  it('passes SIGTERM on to a deploy within a script, and waits for it', async () => {
    const deploy = `process.on('SIGTERM', () => setTimeout(() => { console.error('saved its state'); process.exit(1); }, 300));
      setInterval(() => {}, 1000); console.log('started');`;
    const { child, says, ended } = started(plan([]), {}, ['sh', '-c', '"$0" -e "$1"; true', process.execPath, deploy]);
    await says('started');
    child.kill('SIGTERM');
    expect(await ended).toMatchObject({
      code: 143,
      error: expect.stringMatching(/^saved its state\n.*The deploy failed/),
    });
  });

  it.each([
    ['is killed', ['sh', '-c', 'kill -TERM $$'], 143],
    ['does not exist', ['no-such-program'], 127],
    ['has options of ours', ['sh', '-c', 'exit $#', 'sh', '--json', '--region', 'x'], 3],
  ])("gives a shell's exit code for a command that %s", async (_, command, code) => {
    expect((await started(plan([]), {}, command).ended).code).toBe(code);
  });

  it.each([
    ['a template', { Resources: {} }, 'rolls a failed update back'],
    ['a state', { format_version: '1.0', values: {} }, 'terraform plan -out'],
    ['cut short', '{"resource_changes": [', 'cut short'],
  ])('does not start the deploy when the plan is %s', async (_, content, cause) => {
    expect(await started(content, {}).ended).toEqual({ code: 2, out: '', error: expect.stringContaining(cause) });
  });
});
