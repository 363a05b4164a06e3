import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { entrySchema } from '../../core/ledger/entry.js';
import {
  ACCOUNT,
  APP,
  DEFAULT_VPC,
  faults,
  freshAccount,
  OFFICE,
  postgres,
  ssh,
  tcp,
  VPN,
  WORKERS,
  WORLD,
} from '../fresh-account.js';
import { database, eventIds, ledgerKeys, RULES, START, storedLines, texts } from './scene.js';

const kinds = (changes) => changes.map(({ kind, error }) => (error ? `${kind} ${error}` : kind));

describe('a watched call', () => {
  it('is kept under its own caller, even three seconds after another', async () => {
    const { account, db, changes } = await database();
    await account.person.authorize(db, [postgres(WORKERS)]);
    await account.advance(3);
    await account.responder.authorize(db, [ssh(OFFICE)]);
    await account.settle();
    expect(await changes()).toMatchObject([
      {
        groupId: db.id,
        groupName: 'orders-db',
        caller: { arn: account.person.arn, console: true },
        added: [{ toPort: 5432 }],
      },
      { caller: { arn: account.responder.arn }, added: [{ toPort: 22 }], removed: [] },
    ]);
  });

  it('is kept whatever its kind and result, and a failed one adds and removes nothing', async () => {
    const { account, db, changes } = await database();
    const steps = [
      () => account.person.modify(db, RULES[1], postgres(WORKERS)),
      () => account.person.redescribe(db, [postgres(APP, { description: 'app' })]),
      () => account.person.authorize(db, [RULES[0]]),
      () => account.person.call('RevokeSecurityGroupIngress', { GroupId: db.id, DryRun: true }),
      () => account.person.delete(db),
      () => account.person.call('CreateSecurityGroup', { GroupName: 'orders-db', Description: 'x', VpcId: 'vpc-0' }),
    ];
    for (const step of steps) await step().then(() => account.advance(1));
    await account.settle();
    const found = await changes();
    expect(kinds(found)).toEqual([
      'modify',
      'redescribe',
      'authorize InvalidPermission.Duplicate',
      'revoke DryRunOperation',
      'delete DependencyViolation',
      expect.stringMatching(/^create \w+/),
    ]);
    expect([texts(found[0].removed), texts(found[0].added)]).toEqual([
      [`tcp 5432 from ${VPN}`],
      [`tcp 5432 from ${WORKERS}`],
    ]);
    expect(found[2]).toMatchObject({ added: [], requested: [{ peer: { cidr: OFFICE } }] });
    expect(found[5]).toMatchObject({ groupId: null, groupName: 'orders-db', added: [] });
  });

  it('is kept for a group that the settings ignore', async () => {
    const { account, db, changes } = await database({
      overrides: [{ match: { names: ['*'] }, ignore: true, reason: 'Lab' }],
    });
    await account.person.wipe(db);
    await account.settle();
    expect(await changes()).toMatchObject([{ kind: 'revoke', removed: { length: 3 } }]);
  });

  it('finds its group by name, and is kept without one if CloudTrail left the request out', async () => {
    const { account, changes, now } = await database();
    const web = await account.group({ name: 'web', vpcId: DEFAULT_VPC });
    const since = now();
    await account.advance(1);
    for (const [sample, groupName] of [['revoke-by-name-partly-unknown', 'web'], ['authorize-too-large']]) {
      const event = JSON.parse(readFileSync(`events/cloudtrail/${sample}.json`, 'utf8'));
      Object.assign(event.detail, { eventTime: `${now().slice(0, 19)}Z` });
      Object.assign(event.detail.requestParameters, { groupName });
      account.events.deliver({ ...event, account: ACCOUNT, region: 'us-east-1' });
      await account.advance(1);
    }
    await account.advance(15);
    expect(await changes({ since })).toMatchObject([
      { kind: 'revoke', groupId: web.id },
      { kind: 'authorize', groupId: null, why: expect.stringContaining('left out') },
    ]);
  });

  it('is stored once in a busy hour, in files of a bounded size, however often its event comes', async () => {
    const { account, db, changes } = await database({
      overrides: [{ match: { names: ['*'] }, ignore: true, reason: 'Lab' }],
    });
    const many = Array.from({ length: 55 }, (_, port) => tcp(port, APP, { description: 'd'.repeat(250) }));
    account.events.delays = () => [0, 40, 400];
    for (let round = 0; round < 16; round++) await account.terraform.replace(db, many);
    await account.settle();
    const files = ledgerKeys(account).map((key) => [
      key.split('/').at(-1).split('-').length,
      account.bucket.get(key).length,
    ]);
    expect(new Set(files.map(([level]) => level))).toEqual(new Set([1, 2, 3]));
    expect(Math.max(...files.map(([, size]) => size))).toBeLessThan(290_000);
    const stored = storedLines(account).map(({ id }) => id);
    expect(eventIds(account).map((id) => stored.filter((each) => each === id).length)).toEqual(Array(32).fill(1));
    expect(await changes()).toHaveLength(32);
  });
});

describe('a change that no event explains', () => {
  it('is entered when the sweep finds it, with the time after which it happened', async () => {
    const { account, db, changes } = await database();
    account.events.delays = () => [];
    await account.person.revoke(db, [RULES[1]]);
    await account.person.authorize(db, [postgres(WORKERS)]);
    await account.advance(1800);
    const [found, ...others] = await changes();
    expect([found, others]).toMatchObject([{ kind: 'unexplained', caller: null, groupName: 'orders-db' }, []]);
    expect([texts(found.removed), texts(found.added)]).toEqual([
      [`tcp 5432 from ${VPN}`],
      [`tcp 5432 from ${WORKERS}`],
    ]);
    expect(found.after).toBe((await account.control({ action: 'history', groupId: db.id })).snapshots.at(-1).time);
  });

  it('gives way to its event, however late that comes', async () => {
    const { account, db, changes } = await database();
    account.events.delays = () => [3 * 3600];
    await account.person.revoke(db, [RULES[1]]);
    await account.advance(1800);
    expect(kinds(await changes())).toEqual(['unexplained']);
    await account.advance(3 * 3600);
    expect(await changes()).toMatchObject([{ kind: 'revoke', caller: { arn: account.person.arn } }]);
  });

  it('is entered if an operator accepts it before any sweep has seen it', async () => {
    const { account, db, changes } = await database();
    account.events.delays = () => [];
    await account.person.authorize(db, [postgres(WORKERS)]);
    await account.control({ action: 'accept', groupId: db.id });
    await account.settle();
    expect(kinds(await changes()).sort()).toEqual(['operator', 'unexplained']);
  });

  it('may be a new group or a deletion, but not a group that was there at the first sweep', async () => {
    const account = await freshAccount({ deploy: false, startAt: Date.parse(START) });
    const old = account.seed({ name: 'old', ingress: RULES, inUse: false });
    await account.deploy();
    await account.settle();
    account.events.delays = () => [];
    account.seed({ name: 'new', ingress: [ssh(OFFICE)] });
    await account.person.delete(old);
    await account.advance(1800);
    const { changes } = await account.control({ action: 'changes', since: START });
    expect(changes).toMatchObject([
      { kind: 'unexplained', groupName: 'old', deleted: true, removed: { length: 4 } },
      { kind: 'unexplained', groupName: 'new', added: { length: 2 } },
    ]);
  });
});

describe('what the guardrail and its operators did', () => {
  it.each([
    ['with its event', [0]],
    ['although its event is lost', []],
  ])('has a restore once, with the reason, %s', async (_, delays) => {
    const { account, db, changes } = await database();
    account.events.delays = ({ detail }) => (/GuardRole/.test(detail.userIdentity?.arn) ? delays : [4]);
    await account.terraform.replace(db, [...RULES, RULES[0]]);
    await account.settle();
    const [{ incidentId }] = account.alerts();
    const why = expect.stringContaining('rejected');
    expect(await changes()).toMatchObject([
      { kind: 'revoke', incidentId, why, cameBack: [{ seconds: 4, byGuardrail: true, rules: 3 }] },
      { kind: 'authorize', error: 'InvalidParameterValue' },
      { kind: 'authorize', byGuardrail: true, added: { length: 3 }, incidentId, why },
    ]);
    expect(await changes({ caller: 'Guardrail' })).toMatchObject([{ byGuardrail: true }]);
  });

  it('has each request with its reason, under the name that it stated', async () => {
    const { account, db, changes } = await database();
    const operator = `arn:aws:sts::${ACCOUNT}:assumed-role/on-call/sam`;
    const requests = [
      { action: 'pause' },
      { action: 'resume' },
      { action: 'quarantine', groupId: db.id },
      { action: 'release', groupId: db.id },
      { action: 'restore', groupId: db.id, at: new Date(account.clock.now()).toISOString() },
      { action: 'accept', groupId: db.id },
    ];
    for (const request of requests) {
      await account.advance(2);
      await account.control({ ...request, operator, reason: `Why ${request.action}` });
    }
    await account.settle();
    const all = await changes({ caller: 'guardrail' });
    const caller = { arn: `arn:aws:iam::${ACCOUNT}:role/on-call`, session: operator };
    expect(all.filter(({ kind }) => kind === 'operator')).toMatchObject(
      requests.map(({ action }) => ({ action, caller, reason: `Why ${action}` })),
    );
    expect(all.filter(({ byGuardrail }) => byGuardrail).map(({ kind, reason }) => `${kind}: ${reason}`)).toEqual([
      ...Array(2).fill('revoke: Why quarantine'),
      ...Array(2).fill('authorize: Why restore'),
    ]);
    expect(account.alerts().map((alert) => alert.operator.by)).toEqual(requests.map(() => operator));
    expect(account.emails()[0].body).toContain(`By ${operator}, as the request stated.`);
  });

  it('has a deploy that changes the settings, which is announced once, and none that changes nothing', async () => {
    const { account, changes } = await database();
    const before = await account.control({ action: 'status' });
    await account.deploy({});
    await account.settle();
    expect(account.alerts()).toEqual([]);
    await account.deploy({ mode: 'alert' });
    account.intercept({ who: 'sweep', action: 'Publish' }, faults.killBefore);
    await account.advance(3600);
    const why = expect.stringContaining('mode was "restore", and is now "alert".');
    expect(await changes()).toMatchObject([{ kind: 'operator', action: 'deploy', groupId: null, why }]);
    expect(account.alerts()).toMatchObject([{ outcome: 'operator', state: 'closed', operator: { action: 'deploy' } }]);
    const after = await account.control({ action: 'status' });
    expect(after.version).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
    expect(after.settingsVersion).not.toBe(before.settingsVersion);
    expect(account.alerts()[0].notes[0]).toContain(after.settingsVersion);
  });
});

describe('while the ledger cannot be written', () => {
  it('a restore goes ahead, the alarm goes off, and every entry arrives afterwards', async () => {
    const { account, db, changes } = await database();
    const outage = account.intercept({ who: 'ledger', action: 'PutObject' }, faults.refuse('AccessDenied', 403), {
      times: Infinity,
    });
    await account.terraform.replace(db, [...RULES, RULES[0]]);
    await account.advance(1);
    expect(db.ingress()).toEqual(RULES);
    await account.advance(2 * 3600);
    expect(account.deadLetters()).toHaveLength(1);
    outage.remove();
    await account.settle();
    expect(kinds(await changes())).toEqual(['revoke', 'authorize InvalidParameterValue', 'authorize']);
  });

  it('a file with a broken line takes new lines, and keeps the broken one', async () => {
    const { account, db, ask } = await database();
    const [key] = ledgerKeys(account);
    const broken = `${account.bucket.get(key)}{"format":1,"id":"cut sho`;
    account.bucket.set(key, broken);
    await account.person.authorize(db, [ssh(WORLD)]);
    await account.advance(15);
    expect(account.bucket.get(key).startsWith(`${broken}\n`)).toBe(true);
    expect(await ask()).toMatchObject({ changes: [{ kind: 'authorize' }], unreadable: [{ day: '2026-12-01', key }] });
  });
});

it('is JSON Lines by day, and the Athena table has a column for each field', async () => {
  const { account, db } = await database();
  expect(ledgerKeys(account)).toEqual([`ledger/2026-12-01/${db.id}/10.jsonl`]);
  expect(storedLines(account)).toMatchObject([{ format: 1 }, { format: 1 }]);
  const table = readFileSync('docs/examples/athena.sql', 'utf8');
  expect(readFileSync('docs/ledger.md', 'utf8')).toContain(table);
  const columns = [...table.matchAll(/^ {2}`(\w+)`/gm)].map(([, name]) => name);
  expect(columns).toEqual(['format', ...Object.keys(entrySchema.shape).map((name) => name.toLowerCase())]);
});
