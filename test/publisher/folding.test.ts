import { describe, expect, it } from 'vitest';
import { remindOfHeld } from '../../functions/act/publisher.js';
import { alertsOf } from '../../functions/store/incidents.js';
import { read } from '../../functions/store/objects.js';
import { HELD, PAUSES } from '../../functions/store/shared.js';
import { settingsOf } from '../policy/settings.js';
import { pinnedBucket } from '../storage/pinned.js';
import { desk, rules } from './desk.js';

const upTo = (count) => Array.from({ length: count }, (_, n) => n);
const BREAKER = { holds: ['breaker'] };
const kinds = ({ sent }) => sent.map(({ digest, outcome }) => digest?.kind ?? outcome);
const sweep = async ({ services }) => remindOfHeld(services, (await read(services, HELD)).value);

it.each([
  [{}, 0],
  [{ email: 'ops@example.com' }, 8],
  [{ slackWebhookSecret: 'slack' }, 8],
  [{ email: 'ops@example.com', maxAlertsPerMinute: 0 }, 0],
  [{ maxAlertsPerMinute: 3 }, 3],
])('the limit of %j is %i', (settings, limit) => {
  expect(settingsOf(settings).maxAlertsPerMinute).toBe(limit);
});

describe('a storm', () => {
  it('is not counted without a limit', async () => {
    const d = desk();
    await d.publish(...upTo(30).map((n) => d.opened(n)));
    expect([d.sent.length, d.objects.has(HELD.key), d.queue]).toEqual([30, false, []]);
  });

  it('goes out within two minutes as one digest with the worst severity, which closes with its last incident', async () => {
    const d = desk({ maxAlertsPerMinute: 2 });
    await d.publish(d.opened(0), d.opened(1), d.opened(2), d.opened(3, { severity: 'critical' }));
    await d.advance(119);
    expect(kinds(d)).toEqual(['alerted', 'alerted', 'storm']);
    const digest = d.sent[2];
    expect(digest).toMatchObject({ state: 'open', severity: 'critical', digest: { total: 2 } });
    expect(digest.digest.groups[1]).toMatchObject({ incidentId: 'inc-3', state: 'open', missing: rules(1) });
    expect(await alertsOf(d.services, digest.incidentId)).toHaveLength(1);

    await d.publish(d.ended(2, 'accepted'));
    await d.advance(600);
    expect(d.told().slice(4)).toEqual(['inc-2 closed']);
    await d.publish(d.ended(3));
    await d.advance(1);
    expect(d.told().slice(5)).toEqual(['inc-3 closed', `${digest.incidentId} closed`]);
    expect(d.sent.at(-1)).toMatchObject({ outcome: 'resolved', ending: 'accepted' });
    await d.advance(600);
    expect([d.sent.length, d.queue]).toEqual([6, []]);
  });

  it('keeps what a restore changed and how an incident ended, and is closed if nothing in it is open', async () => {
    const d = desk({ maxAlertsPerMinute: 1 });
    const changes = { added: rules(2), revoked: [], redescribed: [], skipped: [] };
    await d.publish(d.opened(0), d.opened(1, { outcome: 'restored', state: 'closed', changes }), d.ended(2, 'deleted'));
    await d.advance(600);
    expect(d.sent.slice(1)).toMatchObject([
      { state: 'closed', digest: { groups: [{ outcome: 'restored', changes }, { ending: 'deleted' }] } },
    ]);
  });

  it('stays folded for as long as it goes on', async () => {
    const d = desk({ maxAlertsPerMinute: 8 });
    for (const n of upTo(100)) {
      await d.publish(d.opened(n));
      await d.advance(3);
    }
    await d.advance(120);
    expect(kinds(d)).toEqual([...Array(8).fill('alerted'), ...Array(4).fill('storm')]);
    expect(d.told()).toEqual(upTo(100).map((n) => `inc-${n} open`));
  });

  it('of 200 large groups is a few messages that name them all, and a small shared object', async () => {
    const d = desk({ maxAlertsPerMinute: 8 });
    await d.publish(...upTo(200).map((n) => d.opened(n, { lost: 120 })));
    expect(d.objects.get(HELD.key).body.length).toBeLessThan(50_000);
    expect(d.calls.filter((call) => call === `put ${HELD.key}`).length).toBeLessThan(5);
    await d.advance(120);
    const digests = d.sent.slice(8);
    expect(digests.length).toBeGreaterThan(1);
    expect(digests.length).toBeLessThan(6);
    expect(new Set(digests.map(({ incidentId }) => incidentId)).size).toBe(digests.length);
    expect(digests.map(({ cut }) => cut)).toEqual(digests.map(() => undefined));
    expect(digests[0].digest.groups[0].omitted).toBe(2 * 118);
    expect(d.told()).toEqual(upTo(200).map((n) => `inc-${n} open`));
  }, 60_000);

  it('is tried with few invocations while SNS is down, raises the alarm, and goes out soon afterwards', async () => {
    const d = desk();
    await d.publish(d.opened(1, BREAKER));
    d.fault = (call) => call.startsWith('publish') && 'before';
    for (const _ of upTo(6)) await d.advance(15 * 60).then(() => sweep(d));
    expect(d.invocations).toBeLessThan(100);
    expect(d.deadLetters).not.toEqual([]);
    d.fault = () => undefined;
    await d.advance(120);
    expect(d.told()).toEqual(['inc-1 open']);
  });
});

describe("the breaker's digest", () => {
  it('is not overtaken by the end of an incident, which is a message of its own without a limit', async () => {
    const d = desk();
    await d.publish(d.opened(1, BREAKER));
    await d.advance(30);
    await d.publish(d.ended(1));
    await d.advance(90);
    expect(kinds(d)).toEqual(['breaker', 'resolved', 'resolved']);
    expect(d.told()).toEqual(['inc-1 open', 'inc-1 closed', `${d.sent[0].incidentId} closed`]);
  });

  it('leaves out a group that something else holds too', async () => {
    const d = desk();
    await d.publish(d.opened(1, { holds: ['paused', 'breaker'] }));
    expect(kinds(d)).toEqual(['alerted']);
  });

  it('expires if an incident never tells its end', async () => {
    const d = desk({ incidentDays: 1 });
    await d.publish(d.opened(1, BREAKER));
    await d.advance(3 * 86_400);
    await sweep(d);
    await d.advance(1);
    expect(d.sent[1]).toMatchObject({ incidentId: d.sent[0].incidentId, state: 'closed', ending: 'expired' });
  });

  it('does not expire while one of its incidents has news', async () => {
    const d = desk({ incidentDays: 2 });
    await d.publish(d.opened(1, BREAKER));
    await d.advance(120);
    await d.advance(86_400 * 1.9);
    await d.publish(d.opened(1));
    await d.advance(86_400 * 1.9);
    await sweep(d);
    await d.advance(1);
    expect(d.sent.map(({ state }) => state)).toEqual(['open', 'open']);
  });

  it('names a group whose alert has gone from the bucket', async () => {
    const d = desk();
    await d.publish(d.opened(1, BREAKER));
    for (const key of d.objects.keys()) if (key.startsWith('incidents/')) d.objects.delete(key);
    await d.advance(120);
    expect(d.told()).toEqual(['inc-1 open']);
  });

  it('is sent for the groups that format 1 held', async () => {
    const d = desk();
    d.objects.set(HELD.key, { body: pinnedBucket(1).get(HELD.key), etag: 'old' });
    d.queue.push({ body: { type: 'breaker-digest' }, at: 0, receives: 0 });
    await d.advance(1);
    const groups = [{ groupName: 'breaker', state: 'open', snapshotKnownGood: '20261225T120231180Z-e065d2' }];
    expect(d.sent).toMatchObject([{ state: 'open', severity: 'critical', digest: { kind: 'breaker', groups } }]);
  });
});

it.each(['before', 'after'])(
  'every incident and digest is told and ends closed, with a failure %s any one call',
  async (when) => {
    for (let failing = 1; ; failing++) {
      const d = desk({ maxAlertsPerMinute: 1 });
      d.fault = () => d.calls.length === failing && when;
      const asAnOutbox = (...alerts) => {
        const inOrder = async () => {
          for (const alert of alerts) await d.publish(alert);
        };
        return inOrder().catch(inOrder);
      };
      await asAnOutbox(d.opened(0));
      await asAnOutbox(d.opened(1, BREAKER));
      await asAnOutbox(d.opened(2), d.ended(2));
      await asAnOutbox(d.opened(3));
      await d.advance(300);
      for (const n of [0, 1, 3]) await asAnOutbox(d.ended(n));
      await d.advance(600);
      if (d.calls.length < failing) return expect(failing).toBeGreaterThan(40);

      const where = `call ${failing}: ${d.calls[failing - 1]}`;
      d.fault = () => undefined;
      const said = d.sent.flatMap((alert) => [alert, ...(alert.digest?.groups ?? [])]);
      const last = new Map(said.map(({ incidentId, state }) => [incidentId, state]));
      expect(new Set(last.values()), where).toEqual(new Set(['closed']));
      for (const n of upTo(4)) {
        expect(said.find(({ incidentId }) => incidentId === `inc-${n}`).state, where).toBe('open');
        expect(
          (await alertsOf(d.services, `inc-${n}`)).map(({ state }) => state),
          where,
        ).toEqual(['open', 'closed']);
      }
    }
  },
  60_000,
);

describe("an incident's files", () => {
  it("hold each alert once, oldest first, with the operator's announcements", async () => {
    const d = desk();
    const first = d.opened(1);
    await d.publish(first, Object.fromEntries(Object.entries(first).reverse()));
    await d.advance(1);
    await d.publish(d.opened(2, { outcome: 'operator', operator: { action: 'restore', incidentId: 'inc-1' } }));
    expect((await alertsOf(d.services, 'inc-1')).map(({ outcome }) => outcome)).toEqual(['alerted', 'operator']);
    expect(await alertsOf(d.services, 'inc-')).toEqual([]);
  });

  it('do not hold an alert up when they cannot be written', async () => {
    const d = desk();
    d.fault = (call) => call.startsWith('put incidents/') && 'before';
    await expect(d.publish(d.opened(1, BREAKER))).rejects.toThrow('was not stored');
    expect(kinds(d)).toEqual(['alerted']);
  });
});

it("a pause's announcement of format 1 is closed and info", async () => {
  const d = desk();
  const { state: _state, severity: _severity, ...old } = d.opened(1, { outcome: 'operator' });
  d.objects.set(PAUSES.key, { body: JSON.stringify({ format: 1, pauses: [], outbox: [old] }), etag: 'old' });
  expect((await read(d.services, PAUSES)).value.outbox).toEqual([{ ...old, state: 'closed', severity: 'info' }]);
});
