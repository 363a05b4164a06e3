import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { requestSchema } from '../../core/payloads/request.js';
import { APP, freshAccount, OFFICE, postgres, ssh } from '../fresh-account.js';
import { incidentOf, RULES } from './shell.js';

const FOLDER = 'events/control';
const read = (name) => readFileSync(`${FOLDER}/${name}.json`, 'utf8');
const samples = readdirSync(FOLDER).map((file) => file.replace(/\.json$/, ''));
const EXTRA = postgres(APP);

/** Both groups were healthy at the samples' 14:30, and Terraform has since emptied them. `db` has a new rule. */
async function afterTheIncident() {
  const account = await freshAccount({ startAt: Date.parse('2026-12-25T14:00:00Z') });
  const groups = [
    await account.group({ ingress: RULES }, account.terraform),
    await account.group({ ingress: RULES }, account.terraform),
  ];
  const [db, web] = groups.sort((a, b) => a.id.localeCompare(b.id));
  const [{ id: healthy }] = (await account.control({ action: 'history', groupId: db.id })).snapshots;
  await account.advance(3600);
  await Promise.all([account.terraform.wipe(db), account.terraform.wipe(web)]);
  await account.settle();
  await account.person.authorize(db, [EXTRA]);
  await account.control({ action: 'pause', groupId: web.id });
  await account.control({ action: 'pause', groupId: db.id, minutes: 5 });
  const incidentId = await incidentOf(account, db);
  account.forget();
  return { account, db, web, healthy, incidentId };
}

const reasonGiven = (account) => account.alerts().find(({ operator }) => operator)?.operator.reason;

/** What some samples need to have happened first. */
const BEFORE = {
  'deploy-failed': async ({ account }) => {
    const db = await account.group({ ingress: [EXTRA] }, account.terraform);
    account.events.delays = () => [45];
    await account.terraform.replace(db, [EXTRA, EXTRA]);
    return { db };
  },
  'restore-incident-undo': async (scene) => {
    const { incidentId } = await scene.account.control({ action: 'restore', incidentId: scene.incidentId });
    return { incidentId };
  },
  'restore-incident-force': async ({ account }) => {
    const bastion = await account.group({ ingress: [ssh(OFFICE)] }, account.person);
    await account.terraform.wipe(bastion);
    await account.settle();
    const { open } = await account.control({ action: 'status', groupId: bastion.id });
    return { bastion, incidentId: open[0].incidentId };
  },
  release: async ({ account, db }) => {
    await account.control({ action: 'quarantine', groupId: db.id, reason: 'compromised' });
    account.forget();
  },
};

const openIn = async (account) => (await account.control({ action: 'status' })).open.map(({ groupId }) => groupId);

const EXPECTED = {
  'deploy-failed': ({ answer, db }) => expect([answer.restored.length, db.ingress()]).toEqual([1, [EXTRA]]),
  'restore-incident': ({ db, web }) => expect([db.ingress(), web.ingress()]).toEqual([[...RULES, EXTRA], []]),
  'restore-incident-undo': ({ answer, db }) => expect([answer.outcome, db.ingress()]).toEqual(['restored', [EXTRA]]),
  'restore-incident-force': ({ bastion }) => expect(bastion.ingress()).toEqual([ssh(OFFICE)]),
  'restore-next-page': ({ answer, web }) => expect(answer.results.at(-1)).toMatchObject({ groupId: web.id }),
  'accept-incident': async ({ account, web }) => expect(await openIn(account)).toEqual([web.id]),
  'accept-all-open': async ({ account }) => expect(await openIn(account)).toEqual([]),
  'accept-next-page': ({ answer, web }) => expect(answer.results.at(-1)).toMatchObject({ groupId: web.id }),
  'status-next-page': ({ answer, web }) => expect(answer.open.at(-1)).toMatchObject({ groupId: web.id }),
  quarantine: ({ db, account, sent }) =>
    expect([db.ingress(), db.egress(), reasonGiven(account)]).toEqual([[], [], sent.reason]),
  'quarantine-keep-rules': ({ answer, db }) => expect([answer.outcome, db.ingress()]).toEqual(['quarantined', [EXTRA]]),
  release: ({ answer, db, account, sent }) =>
    expect([answer.outcome, db.ingress(), reasonGiven(account)]).toEqual(['released', [], sent.reason]),
  explain: ({ answer, incidentId }) =>
    expect(answer.decisions).toContainEqual(expect.objectContaining({ result: 'alert', incidentId })),
  restore: ({ db, account, sent }) =>
    expect([db.ingress(), reasonGiven(account)]).toEqual([[...RULES, EXTRA], sent.reason]),
  'restore-dry-run': ({ answer, account }) =>
    expect([answer, account.writes()]).toMatchObject([
      { outcome: 'dry-run', plan: { added: { length: 2 }, removed: [] } },
      [],
    ]),
  'restore-snapshot-keep-extra': ({ answer, db, healthy }) =>
    expect([answer.target, db.ingress()]).toEqual([healthy, [...RULES, EXTRA]]),
  'restore-at': ({ answer, db, healthy }) => expect([answer.target, db.ingress()]).toEqual([healthy, RULES]),
  'restore-several': ({ db, web }) => expect([db.ingress(), web.ingress()]).toEqual([[...RULES, EXTRA], RULES]),
  'restore-all-open': ({ db, web }) => expect([db.ingress(), web.ingress()]).toEqual([[...RULES, EXTRA], RULES]),
  history: ({ answer, healthy }) => expect(answer.snapshots.findIndex(({ id }) => id === healthy)).toBeGreaterThan(0),
  'history-next-page': ({ answer, healthy }) => expect(answer.snapshots.filter(({ id }) => id >= healthy)).toEqual([]),
  diff: ({ answer }) => expect(answer).toMatchObject({ removed: { length: 2 }, added: { length: 1 } }),
  'diff-from-to': ({ answer, healthy }) =>
    expect(answer).toMatchObject({ to: healthy, removed: { length: 1 }, added: { length: 2 } }),
  accept: ({ answer, account, sent }) =>
    expect([answer.change.removed.length, reasonGiven(account)]).toEqual([2, sent.reason]),
  pause: ({ answer }) => expect(answer.pauses).toContainEqual(expect.objectContaining({ groupId: null })),
  'pause-group': ({ answer, account, db, sent }) => {
    const { until, reason } = answer.pauses.find(({ groupId }) => groupId === db.id);
    expect([Math.round((Date.parse(until) - account.clock.now()) / 60_000), reason]).toEqual([30, sent.reason]);
  },
  resume: ({ answer }) => expect(answer).toEqual({ outcome: 'resumed', pauses: [] }),
  'resume-group': ({ answer, web, account, sent }) =>
    expect([answer.pauses, reasonGiven(account)]).toMatchObject([[{ groupId: web.id }], sent.reason]),
  status: ({ answer }) => expect(answer).toMatchObject({ open: { length: 2 }, trail: { logging: true } }),
  'status-group': ({ answer, db }) =>
    expect(answer).toMatchObject({ open: [{ groupId: db.id }], group: { groupId: db.id } }),
  sweep: ({ answer }) => expect(answer).toMatchObject({ outcome: 'swept', digestSent: false }),
  'test-alert': ({ account }) => expect(account.alerts()).toMatchObject([{ state: 'open' }, { state: 'closed' }]),
  'test-alert-group': ({ answer, account, db }) =>
    expect([answer.routes, account.alerts()[0]]).toMatchObject([[], { test: true, groupId: db.id }]),
  changes: ({ answer }) => expect(answer.changes.map(({ kind }) => kind)).toEqual(['revoke', 'authorize', 'create']),
  'changes-next-page': ({ answer }) =>
    expect(answer).toMatchObject({
      changes: [{ kind: 'authorize' }, { kind: 'create' }],
      nextToken: expect.any(String),
    }),
  'changes-open-to-world': ({ answer }) => expect(answer).toMatchObject({ changes: [], openNow: [] }),
  show: ({ answer }) => expect(answer.rules).toHaveLength(RULES.length + 1),
  'ledger-next-page': ({ answer }) => expect(answer.entries.map(({ kind }) => kind)).toEqual(['authorize', 'create']),
  'sweep-digest': ({ account }) => expect(account.alerts()).toMatchObject([{ outcome: 'digest' }]),
};

it.each(Object.keys(EXPECTED))('%s.json does what its name says', async (name) => {
  const start = await afterTheIncident();
  const scene = { ...start, ...(await BEFORE[name]?.(start)) };
  const sent = JSON.parse(
    read(name)
      .replace('sg-0123456789abcdef0', scene.db.id)
      .replace('sg-0fedcba9876543210', scene.web.id)
      .replace('inc-0123456789abcdef', scene.incidentId)
      .replace('20261225T143000123Z-1a2b3c', scene.healthy),
  );
  await EXPECTED[name]({ ...scene, sent, answer: await scene.account.control(sent) });
});

it('runs every sample', () => {
  expect(Object.keys(EXPECTED).sort()).toEqual(samples.toSorted());
});

it('has a sample, valid as it stands, of every action and option', () => {
  const payloads = samples.map((name) => JSON.parse(read(name)));
  for (const payload of payloads) requestSchema.parse(payload);
  const shown = payloads.flatMap((payload) => Object.keys(payload).map((key) => `${payload.action} ${key}`));
  const offered = requestSchema.options.flatMap(({ shape }) =>
    Object.keys(shape).map((key) => `${shape.action.value} ${key}`),
  );
  expect(new Set(shown)).toEqual(new Set(offered));
});
