import { describe, expect, it } from 'vitest';
import { APP, faults, freshAccount, OFFICE, postgres, RESPONDERS_NAMED, ssh, WORKERS } from '../fresh-account.js';
import { cli, heldLoss, incidentOf, invoked, manyLosses, operator, printed, RULES } from './shell.js';

const changes = (account) => invoked(account).filter(({ action, dryRun }) => action === 'restore' && !dryRun);
const isChange = ({ action, input }) => action === 'Invoke' && /^(?!.*dryRun).*"restore"/.test(input.Payload);

async function healthySnapshot(account, group) {
  const { snapshots } = await account.control({ action: 'history', groupId: group.id });
  return snapshots.find(({ rules }) => rules.ingress === RULES.length).id;
}

describe('restoring one group', () => {
  it('shows the plan, asks, restores, and prints a line that undoes it', async () => {
    const { account, db } = await heldLoss();
    const { code, out, err } = await cli(
      account,
      ['restore', 'orders-db', '--reason', 'INC-7', '--region', 'us-east-1'],
      { user: () => 'y\n' },
    );
    expect(err).toContain('+ ingress tcp 5432 from 198.51.100.0/24  "office"');
    expect(err).toContain('Plan for account 111122223333, us-east-1: 2 to add, 0 to revoke');
    expect(err).not.toContain('WARNING');
    expect([code, db.ingress()]).toEqual([0, RULES]);
    expect(account.alerts().find(({ operator }) => operator).operator.reason).toBe('INC-7');

    const undo = printed(out, 'To undo');
    expect(undo).toMatch(/^restore inc-\w+ --undo --region us-east-1$/);
    expect(await cli(account, `${undo} --yes`)).toMatchObject({
      code: 0,
      out: expect.stringContaining('undone (0 added, 2 revoked'),
    });
    expect(db.ingress()).toEqual([]);
  });

  it.each(['n\n', '\n', 'yep\n', ''])('changes nothing when the answer is %j', async (typed) => {
    const { account } = await heldLoss();
    const { code, err } = await cli(account, 'restore orders-db', { user: () => typed });
    expect([code, changes(account)]).toEqual([5, []]);
    expect(err).toContain('Nothing was changed');
  });

  it('refuses without a terminal, and names --yes', async () => {
    const { account } = await heldLoss();
    expect(await cli(account, 'restore orders-db')).toMatchObject({
      code: 5,
      err: expect.stringContaining('pass --yes'),
    });
    expect(changes(account)).toEqual([]);
  });

  it('leaves a rule that is merely new', async () => {
    const { account, db } = await heldLoss();
    await account.terraform.authorize(db, [ssh(OFFICE)]);
    const { code, err } = await cli(account, 'restore orders-db --yes');
    expect(err).toContain('2 to add, 0 to revoke');
    expect([code, db.ingress()]).toEqual([0, [...RULES, ssh(OFFICE)]]);
  });

  it('warns of a revoke, which a dry run does not make and --keep-extra leaves out', async () => {
    const { account, db } = await heldLoss();
    const back = `restore orders-db --snapshot ${await healthySnapshot(account, db)}`;
    await account.person.authorize(db, [ssh(OFFICE)]);
    const { code, out } = await cli(account, `${back} --dry-run --yes`);
    expect(out).toContain('- ingress tcp 22 from 198.51.100.0/24');
    expect(out).toContain('WARNING: this revokes 1 rule');
    expect([code, changes(account)]).toEqual([0, []]);

    expect((await cli(account, `${back} --keep-extra -y`)).err).not.toContain('WARNING');
    expect(db.ingress()).toEqual([...RULES, ssh(OFFICE)]);
  });

  it('does not revoke a rule that a colleague added while the question waited', async () => {
    const { account, db } = await heldLoss();
    const user = () => account.person.authorize(db, [ssh(OFFICE)]).then(() => 'y\n');
    const { code, err } = await cli(account, `restore orders-db --snapshot ${await healthySnapshot(account, db)}`, {
      user,
    });
    expect([code, db.ingress()]).toEqual([5, [ssh(OFFICE)]]);
    expect(err).toContain('changed after the plan was shown');
  });

  it('goes on when a colleague has done part of the plan while the question waited', async () => {
    const { account, db } = await heldLoss();
    const user = () => account.person.authorize(db, [RULES[0]]).then(() => 'y\n');
    const { code, out } = await cli(account, 'restore orders-db', { user });
    expect([code, out, db.ingress()]).toEqual([0, expect.stringContaining('restored (1 added'), RULES]);
  });

  it('says how it understood --at, and restores the snapshot that it showed', async () => {
    const account = await freshAccount({ startAt: Date.parse('2026-12-25T09:00:00Z') });
    const db = await account.group({ name: 'orders-db', ingress: RULES });
    await account.advance(3600);
    await account.person.authorize(db, [postgres(APP)]);
    await account.settle();
    const { code, err } = await cli(account, ['restore', 'orders-db', '--at', 'today 9:30', '--yes']);
    expect(err).toContain('--at "today 9:30" is 2026-12-25 09:30:00 UTC.');
    const [, shown] = /back to snapshot (\S+)/.exec(err);
    expect(changes(account)).toEqual([{ action: 'restore', groupId: db.id, snapshot: shown, operator }]);
    expect([code, db.ingress()]).toEqual([0, RULES]);
  });

  it('asks nothing when there is nothing to do', async () => {
    const account = await freshAccount();
    await account.group({ name: 'orders-db', ingress: RULES });
    expect(await cli(account, 'restore orders-db')).toMatchObject({
      code: 0,
      out: expect.stringContaining('nothing to do'),
    });
  });

  it('names a rule that could not come back, and exits with 1', async () => {
    const { account, db } = await heldLoss();
    account.ec2.groups.ruleQuota = 1;
    const { code, out } = await cli(account, 'restore orders-db --yes');
    expect(out).toMatch(/only partly restored.*\n(.*\n)?.*could not add ingress tcp 5432/);
    expect([code, db.ingress().length]).toEqual([1, 1]);
  });

  it('suggests the nearest snapshot', async () => {
    const { account, db } = await heldLoss();
    const [{ id }] = (await account.control({ action: 'history', groupId: db.id })).snapshots;
    for (const typo of [id.slice(0, -1), `${id.slice(0, -1)}${id.endsWith('0') ? 1 : 0}`, id.slice(-6)]) {
      const { code, err } = await cli(account, `restore orders-db --snapshot ${typo} --yes`);
      expect([code, err]).toEqual([2, expect.stringContaining(`Did you mean ${id}?`)]);
    }
  });

  it('names the flag when a time is before the first snapshot', async () => {
    const { account } = await heldLoss();
    const { code, err } = await cli(account, 'restore orders-db --at yesterday');
    expect([code, err]).toEqual([2, expect.stringMatching(/error: --at: .* The earliest is from/)]);
  });

  it('keeps standard output for the JSON', async () => {
    const { account, db } = await heldLoss();
    const { out } = await cli(account, '--json restore orders-db', { user: () => 'YES\r\n' });
    expect(JSON.parse(out)).toMatchObject({ groupId: db.id, outcome: 'restored' });
  });
});

describe('restoring an incident', () => {
  const WORLD_SSH = ssh('0.0.0.0/0');

  it('undoes an edit that opened a database to the world with the command that status prints', async () => {
    const account = await freshAccount();
    const db = await account.group({ name: 'orders-db', ingress: [postgres(APP)] });
    await account.person.modify(db, postgres(APP), postgres('0.0.0.0/0'));
    await account.settle();
    const line = printed((await cli(account, 'status')).out, 'To put it right');
    const { code, err } = await cli(account, line, { user: () => 'y\n' });
    expect(err).toMatch(
      /undo incident inc-\w+\n {2}- ingress tcp 5432 from 0.0.0.0\/0\n {2}\+ ingress tcp 5432 from 10/,
    );
    expect([code, db.ingress()]).toEqual([0, [postgres(APP)]]);
    expect((await cli(account, 'status')).code).toBe(0);
  });

  it('names the rules that it leaves for --force, exits with 1, and prints a line for the same install', async () => {
    const account = await freshAccount({ deploy: false });
    const db = account.seed({ name: 'orders-db', ingress: [postgres(APP), WORLD_SSH] });
    await account.deploy();
    await account.settle();
    await account.terraform.wipe(db);
    await account.settle();
    const restore = `restore ${await incidentOf(account, db)} --stack SgGuardrail --keep-extra`;
    const leftOut = expect.stringMatching(/Left out \(.+\): .+\n {2}! ingress tcp 22 from 0.0.0.0\/0\n/);
    expect(await cli(account, `${restore} --dry-run`)).toMatchObject({ code: 1, out: leftOut });

    const first = await cli(account, `${restore} --yes`);
    expect([first.code, first.out, db.ingress()]).toEqual([1, leftOut, [postgres(APP)]]);
    expect(first.out).toMatch(/^orders-db .*: only partly restored .*\n {2}Left out/);

    const { code, out } = await cli(account, `${restore} --yes`);
    expect([code, out]).toEqual([1, expect.stringContaining('nothing was changed, and rules were left out')]);
    const force = printed(out, 'To add what was left out');
    expect(force).toMatch(/--force --keep-extra .*--stack SgGuardrail$/);
    expect((await cli(account, `${force} --yes`)).err).toContain('WARNING: --force');
    expect(db.ingress()).toEqual([postgres(APP), WORLD_SSH]);
  });

  it('does not call it "nothing to do" while an incident is open', async () => {
    const account = await freshAccount();
    const db = await account.group({ name: 'orders-db', ingress: RULES });
    await account.person.authorize(db, [WORLD_SSH]);
    await account.settle();
    const { code, out } = await cli(account, 'restore orders-db --keep-extra');
    expect(out).toContain(`nothing was changed, and an incident is still open.\n`);
    expect([code, out]).toEqual([1, expect.stringContaining(`Still open: ${await incidentOf(account, db)}`)]);
  });

  it("answers with one result for an incident, and with a list for a digest's id", async () => {
    const account = await freshAccount({ settings: { ...RESPONDERS_NAMED, maxRestoresPerHour: 0 } });
    const groups = [];
    for (let n = 0; n < 3; n++) groups.push(await account.group({ ingress: [postgres(APP)] }));
    for (const group of groups) await account.person.wipe(group);
    await account.settle();
    const one = await cli(account, `restore ${(await incidentOf(account, groups[0])).toUpperCase()} --yes --json`);
    expect(JSON.parse(one.out)).toMatchObject({ groupId: groups[0].id, outcome: 'restored' });

    const digest = account.alerts().findLast(({ digest }) => digest?.groups.length > 1);
    const { code, out } = await cli(account, `restore ${digest.incidentId} --yes --json`);
    expect(JSON.parse(out)).toMatchObject({ outcome: 'restored', remaining: [] });
    expect(changes(account).at(-1)).toEqual({ action: 'restore', incidentId: digest.incidentId, operator });
    expect([code, groups.map((group) => group.ingress().length)]).toEqual([0, [1, 1, 1]]);
  });

  it('reaches a group that is named like an incident by its id', async () => {
    const account = await freshAccount();
    const db = await account.group({ name: 'inc-0123456789abcdef', ingress: RULES }, account.terraform);
    await account.terraform.wipe(db);
    await account.settle();
    expect([(await cli(account, `restore ${db.name} --yes`)).code, db.ingress()]).toEqual([2, []]);
    expect([(await cli(account, `restore ${db.id} --yes`)).code, db.ingress()]).toEqual([0, RULES]);
  });

  it.each([
    ['restore orders-db --undo', '--undo needs'],
    ['restore --all-open --undo', '--undo needs'],
    ['restore inc-0123456789abcdef orders-db', 'one incident and nothing else'],
    ['restore inc-0123456789abcdef --at yesterday', 'need a group'],
    ['restore inc-0123456789abcdef --all-open', 'one of the three'],
    ['restore inc-0123', '16 hexadecimal digits'],
    ['explain inc-0123456789abcdef', 'only restore and accept take'],
  ])('refuses `%s`', async (line, advice) => {
    const account = await freshAccount();
    const { code, err } = await cli(account, line);
    expect([code, err, invoked(account)]).toEqual([2, expect.stringContaining(advice), []]);
  });
});

describe('restoring many groups', () => {
  const names = (groups) => groups.map(({ name }) => name).join(' ');
  /** Each group's first write takes so long that the function runs out of time for the rest. */
  const slowWrites = (account) =>
    account.intercept(
      { who: 'control', action: /^Authorize/ },
      faults.before(() => account.clock.moveTo(account.clock.now() + 10_000)),
      { times: 100 },
    );

  it('sends a list of groups in chunks', async () => {
    const { account, groups } = await manyLosses(23);
    const { code, out } = await cli(account, `restore ${names(groups)} --yes --json`);
    expect(changes(account).map(({ groupIds }) => groupIds.length)).toEqual([20, 3]);
    expect(JSON.parse(out)).toMatchObject({ outcome: 'restored', results: { length: 23 }, remaining: [] });
    expect([code, groups.map((group) => group.ingress())]).toEqual([0, groups.map(() => RULES)]);
  });

  it('sends --all-open as allOpen, and again with the token for the groups that an invocation had no time for', async () => {
    const { account, groups } = await manyLosses(9);
    slowWrites(account);
    const { code, out } = await cli(account, 'restore --all-open --json', { user: () => 'y\n' });
    const [first, ...later] = changes(account);
    expect([first, later[0]]).toEqual([
      { action: 'restore', allOpen: true, operator },
      { ...first, nextToken: expect.any(String) },
    ]);
    expect(JSON.parse(out)).toEqual({
      outcome: 'restored',
      results: expect.objectContaining({ length: 9 }),
      remaining: [],
    });
    expect([code, groups.map((group) => group.ingress())]).toEqual([0, groups.map(() => RULES)]);
  });

  it('reports what was done before a later chunk failed', async () => {
    const { account, groups } = await manyLosses(21);
    account.intercept(isChange, faults.dropRequest, { skip: 1 });
    const { code, out } = await cli(account, `restore ${names(groups)} --yes`);
    const left = groups.filter((group) => group.ingress().length === 0).map(({ id }) => id);
    expect([code, out.match(/: restored/g).length, left.length]).toEqual([4, 20, 1]);
    expect(out).toContain(`No result for: ${left}`);
  });

  it('leaves alone a loss that opened after the plan of --all-open was shown', async () => {
    const { account } = await heldLoss();
    const web = await account.group({ ingress: [postgres(WORKERS)] });
    const user = () =>
      account.terraform
        .wipe(web)
        .then(() => account.settle())
        .then(() => 'y\n');
    const { code, err } = await cli(account, 'restore --all-open', { user });
    expect(err).toContain(`${web.id} changed after the plan was shown`);
    expect([code, changes(account)]).toEqual([5, []]);
  });

  it('stops before a later page that would do more than was shown', async () => {
    const { account, groups } = await manyLosses(9);
    const last = groups.toSorted((a, b) => a.id.localeCompare(b.id)).at(-1);
    await account.terraform.authorize(last, [RULES[0]]);
    slowWrites(account);
    account.intercept(
      isChange,
      faults.after(() => account.terraform.revoke(last, [RULES[0]])),
    );
    const { code, out, err } = await cli(account, 'restore --all-open', { user: () => 'y\n' });
    expect(err).toContain(`The restore stopped early. ${last.id} changed`);
    expect(out).toMatch(new RegExp(`: restored[\\s\\S]*No result for: .*${last.id}`));
    expect([code, changes(account).length, last.ingress()]).toEqual([1, 1, []]);
  });

  it('does not reopen with --all-open what someone has closed twice', async () => {
    const { account, db } = await heldLoss({ settings: RESPONDERS_NAMED });
    const closed = await account.group({ ingress: [postgres(APP)] });
    for (let times = 0; times < 2; times++) {
      await account.person.wipe(closed);
      await account.settle();
    }
    const { code, out } = await cli(account, 'restore --all-open --yes');
    expect(out).toContain('Left out (repeated)');
    expect([code, db.ingress(), closed.ingress()]).toEqual([1, RULES, []]);
  });

  it('restores a group once, however often it is named', async () => {
    const { account, groups } = await manyLosses(2);
    const { out } = await cli(account, `restore db-0 db-1 ${groups[0].id} --yes --json`);
    expect(JSON.parse(out).results).toMatchObject([{ outcome: 'restored' }, { outcome: 'restored' }]);
  });

  it('says so when nothing is open', async () => {
    expect(await cli(await freshAccount(), 'restore --all-open')).toMatchObject({
      code: 0,
      out: 'No group has an open incident.\n',
    });
  });
});
