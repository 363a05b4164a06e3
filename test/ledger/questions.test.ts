import { describe, expect, it } from 'vitest';
import { cli } from '../cli/shell.js';
import { APP, faults, OFFICE, postgres, ssh, tcp, VPN, WORKERS, WORLD } from '../fresh-account.js';
import { auditor, database, ledgerKeys, RULES, START, texts } from './scene.js';

const DAY = 86_400;

/** Lets days pass with no sweep, which would only cost time. */
async function skip(account, seconds) {
  await account.settle();
  account.clock.cancelRecurring();
  await account.advance(seconds);
}

const asAuditor = (account, ...words) => cli(account, words, auditor(account));

describe('an auditor, with only the policy from the docs, learns', () => {
  it('who changed a group last quarter, and with which tool', async () => {
    const { account, db } = await database();
    await account.group({ name: 'other', ingress: RULES }, account.ansible);
    await skip(account, 40 * DAY);
    await account.pulumi.authorize(db, [postgres(WORKERS)]);
    await skip(account, 30 * DAY);
    await account.person.authorize(db, [tcp(80, APP)]);
    await account.settle();
    const { code, out } = await asAuditor(
      account,
      'changes',
      'orders-db',
      '--since',
      '2026-12-01',
      '--until',
      '2027-01-10',
    );
    expect([code, out.match(/^ {4}by .*/gm)]).toEqual([
      0,
      [
        expect.stringMatching(/pulumi-deploy\/pulumi with Pulumi$/),
        ...Array(2).fill(expect.stringMatching(/with Terraform$/)),
      ],
    ]);
  });

  it('why there is a Revoke, and for how long each rule was gone', async () => {
    const { account, db, since } = await database();
    await account.terraform.wipe(db);
    await account.advance(2);
    await account.terraform.authorize(db, [RULES[0]]);
    await skip(account, 20 * DAY);
    await account.person.authorize(db, [RULES[1]]);
    await account.settle();
    const { out } = await asAuditor(account, 'changes', 'orders-db', '--since', since, '--until', '2026-12-02');
    expect(out).toMatch(/1 rule came back after 2 s, by \S+terraform with Terraform\n/);
    expect(out).toMatch(/1 rule came back after 20 days.*, by \S+developer with the console\n/);
    expect(out).toContain(`ingress tcp 5432 from ${APP} did not come back`);
  });

  it('what a group allowed at a time, even for seconds and though it has been deleted since', async () => {
    const { account, db, now } = await database();
    await account.person.authorize(db, [ssh(WORLD)]);
    await account.advance(4);
    const during = now();
    await account.advance(4);
    await account.person.revoke(db, [ssh(WORLD)]);
    await skip(account, 3 * DAY);
    db.setInUse(false);
    await account.terraform.delete(db);
    await skip(account, 2 * DAY);
    await account.control({ action: 'sweep' });
    expect(account.bucket.has(`groups/${db.id}.json`)).toBe(false);

    const then = await asAuditor(account, 'show', db.id, '--at', during);
    expect(then.out).toMatch(
      /^orders-db .*\n {2}VPC +vpc-.*\n {2}Tags +team = orders\n {2}Rules +4 ingress, 1 egress\n/,
    );
    expect(then.out).toContain('tcp 22 from 0.0.0.0/0');
    const last = JSON.parse((await asAuditor(account, 'show', db.id, '--json')).out);
    expect([last.rules.length, last.deletedAt.slice(0, 10)]).toEqual([4, '2026-12-04']);
    expect(await account.control({ action: 'show', groupId: db.id, at: now() })).toMatchObject({
      rules: [],
      deletedAt: last.deletedAt,
    });
    const [deletion] = (await account.control({ action: 'changes', since: START, limit: 1 })).changes;
    expect(deletion).toMatchObject({ kind: 'delete', groupName: 'orders-db', removed: { length: 4 } });
  });

  it('whether a sensitive port was ever open to the internet', async () => {
    const { account, db, since } = await database();
    const ask = () => asAuditor(account, 'changes', '--since', since, '--open-to-world');
    expect(await ask()).toMatchObject({ code: 0, out: expect.stringContaining('None is open now.') });

    const list = account.ec2.groups.network.addPrefixList(5, 'IPv4', [WORLD]);
    await account.person.authorize(db, [ssh(WORLD), tcp(443, WORLD)]);
    await account.advance(8);
    await account.person.revokeById(db, [ssh(WORLD)]);
    await account.advance(1);
    await account.person.modify(db, RULES[1], postgres(WORLD));
    await account.advance(3);
    await account.person.modify(db, postgres(WORLD), RULES[1]);
    await account.person.authorize(db, [tcp(8080, OFFICE)]);
    await account.settle();
    account.seed({ name: 'never-changed', ingress: [ssh(list)] });
    const { code, out } = await ask();
    expect([code, out.match(/OPEN TO.*|Open now.*/g)]).toEqual([
      1,
      [
        'OPEN TO THE INTERNET for 3 s: tcp 5432 from 0.0.0.0/0',
        'OPEN TO THE INTERNET for 8 s: tcp 22 from 0.0.0.0/0',
        expect.stringMatching(/^Open now: never-changed .* tcp 22 from pl-/),
      ],
    ]);
    expect(out).not.toContain('8080');
  });

  it('what the guardrail and its operators changed, and why', async () => {
    const { account, db, since } = await database();
    await account.terraform.replace(db, [...RULES, RULES[0]]);
    await account.settle();
    await cli(account, ['pause', 'orders-db', '--reason', 'Moving the \u001b[31mdatabase']);
    await account.settle();
    const { out } = await asAuditor(account, 'changes', '--since', since, '--caller', 'guardrail');
    expect(out).toMatch(
      /operator's pause {2}orders-db .*\n {4}by arn:aws:iam::\d+:user\/operator, as the request stated\n/,
    );
    expect(out).toContain('reason given: "Moving the \ufffd[31mdatabase"');
    expect(out).toMatch(/authorize {2}orders-db .*\n {4}by the guardrail\n {4}.*rejected.* \(inc-\w+\)\n/);
    expect(out).not.toContain('Terraform\n');
  });
});

describe('the reader function', () => {
  it('answers every read as the control function does, and makes no call that changes anything', async () => {
    const { account, db, since } = await database();
    await account.terraform.wipe(db);
    await account.settle();
    account.bucket.set('state/pauses.json', 'broken');
    for (const line of [
      'status',
      'status orders-db',
      'history orders-db',
      'diff orders-db',
      'explain orders-db',
      'show orders-db',
      `changes --since ${since}`,
    ]) {
      const [read, controlled] = [await cli(account, line, auditor(account)), await cli(account, line)];
      const timeless = ({ code, out }) => [code, out.replace(/[\d:]{8} UTC|\d+ s ago/g, '')];
      expect(timeless(read), line).toEqual(timeless(controlled));
      expect(read.code, read.err).toBeLessThan(2);
    }
    const made = account.requests({ who: 'reader' });
    expect(made.length).toBeGreaterThan(20);
    expect(
      made.filter(({ action, error }) => !/^(Get|List|Describe)/.test(action) || error === 'AccessDenied'),
    ).toEqual([]);
  });

  it('refuses every other action, and the auditor cannot reach the control function', async () => {
    const { account, db } = await database();
    const reader = account.lambda.function(account.outputs.ReaderFunctionName);
    const { error } = await account.lambda.invoke(reader, JSON.stringify({ action: 'accept', groupId: db.id }));
    expect(error).toMatchObject({
      errorType: 'BadRequest',
      errorMessage: expect.stringContaining('to the control function'),
    });
    expect(await asAuditor(account, 'accept', 'orders-db')).toMatchObject({
      code: 3,
      err: expect.stringContaining('lambda:InvokeFunction'),
    });
    const rights = reader.identity.policy.flatMap(({ Action }) => Action);
    expect(rights.filter((action) => !/:(Get|List|Describe)/.test(action)).sort()).toEqual([
      'logs:CreateLogStream',
      'logs:PutLogEvents',
    ]);
  });
});

describe('show', () => {
  /** As S3 would after `historyDays`. */
  const expire = (account) => {
    for (const key of account.bucket.keys()) if (/^(snapshots|ledger)\//.test(key)) account.bucket.delete(key);
  };

  it('knows a group that has not changed for longer than historyDays, also once it is deleted', async () => {
    const { account, db, now } = await database();
    await skip(account, 500 * DAY);
    expire(account);
    const at = now();
    const show = async () => texts((await account.control({ action: 'show', groupId: db.id, at })).rules);
    expect(await show()).toContain(`tcp 5432 from ${VPN}`);
    await skip(account, 60);
    db.setInUse(false);
    await account.terraform.delete(db);
    await skip(account, 2 * DAY);
    await account.control({ action: 'sweep' });
    expect(await show()).toHaveLength(4);
  });

  it('knows a group that lived for seconds, and so has no snapshot', async () => {
    const { account, now } = await database();
    const brief = await account.person.create({ name: 'brief', tags: { a: 'b' }, ingress: [ssh(WORLD)], inUse: false });
    await account.advance(2);
    const at = now();
    await account.advance(2);
    await account.person.delete(brief);
    await account.settle();
    const shown = JSON.parse((await cli(account, ['show', brief.id, '--at', at, '--json'])).out);
    expect([shown.groupName, shown.tags, texts(shown.rules)]).toEqual([
      'brief',
      { a: 'b' },
      ['all traffic to 0.0.0.0/0', 'tcp 22 from 0.0.0.0/0'],
    ]);
    const { changes } = await account.control({ action: 'changes', since: START, groupId: brief.id });
    expect(changes[1].openToWorld).toMatchObject([{ seconds: 4 }]);
  });

  it('says so when a change without an event may have come first', async () => {
    const { account, db, now } = await database();
    account.events.delays = () => [];
    await account.person.revoke(db, [RULES[0]]);
    await account.advance(60);
    const at = now();
    await account.advance(1800);
    expect((await account.control({ action: 'show', groupId: db.id, at })).doubts).toEqual([
      expect.stringContaining('no event explains'),
    ]);
  });

  it.each([
    [['--at', '2026-11-01 10:00'], 'Its earliest snapshot is from 2026-12-01'],
    [['--at', 'tomorrow'], 'is in the future'],
  ])('with %j says what is wrong', async (flags, message) => {
    const { account } = await database();
    expect(await cli(account, ['show', 'orders-db', ...flags])).toMatchObject({
      code: 2,
      err: expect.stringContaining(message),
    });
  });
});

describe('changes', () => {
  it.each([
    ['is corrupt', (account, key) => account.bucket.set(key, '\u0000\u0001'), 'Line 1 is corrupt'],
    ['is of a later release', (account, key) => account.bucket.set(key, '{"format":2}\n'), 'has format 2'],
    [
      'is archived',
      (account, key) => account.intercept({ key }, faults.refuse('InvalidObjectState', 403), { times: 9 }),
      'InvalidObjectState',
    ],
  ])('names a day that %s, answers the rest, and exits with 1', async (_, spoil, why) => {
    const { account, db } = await database();
    for (const port of [1, 2]) {
      await skip(account, DAY);
      await account.pulumi.authorize(db, [tcp(port, APP)]);
    }
    await account.settle();
    spoil(account, ledgerKeys(account)[1]);
    const { code, out } = await cli(account, 'changes --since 2026-12-01');
    expect([code, out.match(/^\S+(?= \S+ UTC)/gm)]).toEqual([1, ['2026-12-03', '2026-12-01', '2026-12-01']]);
    expect(out).toMatch(new RegExp(`The ledger of 2026-12-02 is partly unreadable.*${why}`));
  });

  it('says when the ledger begins, and lists no day before that', async () => {
    const { account } = await database();
    const { out } = await cli(account, 'changes --since 1990-01-01');
    expect(out).toContain('The ledger begins at 2026-12-01 10:00:00 UTC, and knows nothing earlier.');
    expect(account.requests({ action: 'ListObjectsV2' }).length).toBeLessThan(5);
  });

  it.each([
    ['--since 2026-12-01T10:00:01Z --caller nobody', 0, 'by that caller in that time'],
    ['--since 2026-12-01T10:00:01Z', 0, 'in that time'],
    ['--since 400d', 0, 'in the part of that time from 2026-12-01 10:00:00 UTC on'],
  ])('with "%s --open-to-world" exits with %i, and clears only what it knows', async (flags, code, scope) => {
    const { account } = await database();
    const answer = await cli(account, `changes ${flags} --open-to-world`);
    expect([answer.code, answer.out.split('\n')[0]]).toEqual([
      code,
      `The ledger has no change ${scope} that opened a sensitive port to the internet, or closed one.`,
    ]);
  });

  it('gives no all-clear for a period that ended before the ledger began', async () => {
    const { account } = await database();
    expect(await cli(account, 'changes --since 2026-11-01 --until 2026-11-30 --open-to-world')).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^The ledger knows nothing of that time\.\n/),
    });
  });

  it.each([
    ['--since 90d', 0, '--since "90d" is 2026-09-02 00:00:00 UTC'],
    ['--since 2026-12-01 --until 2026-12-31', 0, '--until "2026-12-31" is 2026-12-01 10:'],
    ['--since 2026-11-20 --until 2026-11-10', 2, '--since is later than --until'],
    ['--since October --until November', 0, /is 2026-10-01 00:00:00 UTC.*is 2026-11-30 23:59:59 UTC/s],
    ['--since soon', 2, 'is not a time'],
    ['', 2, "required option '--since <time>'"],
  ])('with "%s" exits with %i', async (flags, code, said) => {
    const { account } = await database();
    expect(await cli(account, `changes ${flags}`.trim())).toMatchObject({ code, err: expect.stringMatching(said) });
  });
});

it('a request goes ahead without a name if STS does not answer', async () => {
  const { account } = await database();
  account.intercept({ service: 'sts' }, faults.serverError, { times: 9 });
  expect(await cli(account, 'pause')).toMatchObject({
    code: 0,
    err: expect.stringContaining('will not say who sent it'),
  });
  expect(account.alerts()[0].operator).toEqual({ action: 'pause', until: expect.any(String) });
});
