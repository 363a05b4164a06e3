import { describe, expect, it } from 'vitest';
import { incident } from '../sample-alerts.js';
import { alarm, cleared, closed, folded, groupOf, opened } from './news.js';
import { switchboard } from './switchboard.js';

const PAYMENTS = { groupTags: { team: 'payments' } };
const SEARCH = { groupTags: { team: 'search' } };
const routes = [
  { match: { tags: { team: 'payments' } }, slackWebhookSecret: 'payments/slack', pagerDutySecret: 'payments/pager' },
  { match: { tags: { team: 'search' } }, minSeverity: 'critical', teamsWebhookSecret: 'search/teams' },
];

function routed(more = {}) {
  const board = switchboard({ slackWebhookSecret: 'slack', routes, ...more });
  const { 'payments/slack': payments, 'payments/pager': pager, 'search/teams': search } = board.vendors;
  const deliverAll = async (...alerts) => {
    for (const alert of alerts) await board.deliver(alert);
  };
  return { ...board, payments, pager, search, deliverAll };
}

const signs = (chat) => chat.shown().map((text) => text.split(' ')[0]);
const groupsIn = (text) => [...new Set(text.match(/service-\d+/g))];

it("a route gets its groups' alerts, in addition to the channels for all", async () => {
  const { slack, payments, pager, search, deliverAll } = routed();
  await deliverAll(opened(1, 0, PAYMENTS), opened(2, 0, SEARCH), opened(3));
  expect(slack.posted).toHaveLength(3);
  expect(payments.shown().map(groupsIn)).toEqual([['service-1']]);
  expect(pager.open().map(({ key }) => key)).toEqual([incident(1)]);
  expect(search.shown().map(groupsIn)).toEqual([['service-2']]);
});

it('only what is critical pages, and a warning that becomes critical does', async () => {
  const { payments, pager, deliverAll } = routed();
  await deliverAll(opened(1, 0, { ...PAYMENTS, severity: 'warning' }));
  expect([payments.posted.length, pager.requests]).toEqual([1, []]);
  await deliverAll(opened(1, 1, PAYMENTS));
  expect(pager.open()).toHaveLength(1);
});

it('a channel that two routes and the account name gets each alert once', async () => {
  const { slack, deliver } = switchboard({
    slackWebhookSecret: 'slack',
    routes: [{ slackWebhookSecret: 'slack' }, { match: { names: ['service-*'] }, slackWebhookSecret: 'slack' }],
  });
  await deliver(opened(1));
  expect(slack.posted).toHaveLength(1);
});

describe('a closed goes where its open went', () => {
  it('though it is below the severity of the route', async () => {
    const { search, deliverAll } = routed();
    await deliverAll(opened(1, 0, SEARCH), closed(1, 1, SEARCH));
    expect(signs(search)).toEqual(['🔴', '✅']);
  });

  it('though the group has lost its tag', async () => {
    const { payments, pager, deliverAll } = routed();
    await deliverAll(opened(1, 0, PAYMENTS), closed(1));
    expect([signs(payments), pager.pages.length, pager.open()]).toEqual([['🔴', '✅'], 1, []]);
  });

  it('though it came first', async () => {
    const { search, deliverAll } = routed();
    await deliverAll(closed(1, 1, SEARCH), opened(1, 0, SEARCH));
    expect(signs(search)).toEqual(['🕓', '✅']);
  });

  it('though it is folded into a digest', async () => {
    const { search, pager, deliverAll } = routed();
    await deliverAll(opened(1, 0, SEARCH), opened(2, 0, PAYMENTS), folded(1, 90, [closed(1), closed(2), closed(3)]));
    expect([search.shown().map(groupsIn), pager.open()]).toEqual([[['service-1'], ['service-1']], []]);
  });

  it('and nowhere else', async () => {
    const { search, deliverAll } = routed();
    await deliverAll(opened(1, 0, { ...SEARCH, severity: 'warning' }), closed(1, 1, SEARCH));
    expect(search.requests).toEqual([]);
  });
});

describe("a storm's digest", () => {
  const storm = folded(1, 90, [opened(1, 0, PAYMENTS), opened(2, 0, PAYMENTS), opened(3, 0, SEARCH), opened(4)]);

  it("gives each route its own groups, with no command that touches another team's", async () => {
    const { slack, payments, pager, search, deliverAll } = routed();
    await deliverAll(storm);
    expect(groupsIn(slack.shown()[0])).toHaveLength(4);
    expect(search.shown().map(groupsIn)).toEqual([['service-3']]);
    for (const text of [payments.shown()[0], pager.pages[0].triggers[0].payload.custom_details.details]) {
      expect(groupsIn(text)).toEqual(['service-1', 'service-2']);
      expect(text).toContain(`restore ${incident(1)}`);
      expect(text).not.toMatch(
        new RegExp(`all-open|allOpen|(restore|accept) ${storm.incidentId}|${groupOf(3).groupId}`),
      );
    }
  });

  it("resolves a route's page when that route's incidents have closed", async () => {
    const { pager, deliverAll } = routed();
    await deliverAll(storm, closed(1, 100));
    expect(pager.open()).toHaveLength(1);
    await deliverAll(closed(2, 110));
    expect([pager.pages.length, pager.open()]).toEqual([1, []]);
  });

  it("does not tell a route how other teams' incidents ended", async () => {
    const { payments, deliverAll } = routed();
    const expiry = closed(0, 200, { incidentId: storm.incidentId, groupId: null, ending: 'expired' });
    await deliverAll(storm, closed(1, 100), closed(2, 110), expiry);
    expect(signs(payments)).toEqual(['🔴', '✅', '✅']);
  });

  it('pages only for critical incidents that have no page yet, and until those have closed', async () => {
    const { pager, deliver } = switchboard({ pagerDutySecret: 'pager' });
    for (const alert of [opened(1), folded(1, 90, [opened(1, 10)])]) await deliver(alert);
    expect(pager.pages).toHaveLength(1);
    for (const alert of [folded(2, 180, [opened(2, 100), opened(3, 100, { severity: 'warning' })]), closed(2, 200)])
      await deliver(alert);
    expect([pager.pages.length, pager.open().map(({ key }) => key)]).toEqual([2, [incident(1)]]);
  });

  it('shares its page with the next digest of the storm, and not with one an hour later', async () => {
    const { pager, deliverAll } = routed();
    await deliverAll(storm, folded(2, 180, [opened(5, 100, PAYMENTS)]));
    expect(pager.pages).toHaveLength(1);
    await deliverAll(folded(3, 3700, [opened(6, 3600, PAYMENTS)]));
    expect(pager.pages).toHaveLength(2);
  });

  it('is a finding for each incident, a hundred to a request', async () => {
    const { hub, deliver, log } = switchboard({ securityHub: true });
    await deliver(
      folded(
        1,
        90,
        Array.from({ length: 150 }, (_, n) => opened(n)),
      ),
    );
    expect(new Set(hub.active().map(({ Resources }) => Resources[0].Id)).size).toBe(150);
    expect(log.map(({ keys }) => keys.length)).toEqual([100, 50]);
  });
});

describe('an alarm', () => {
  it('of the guardrail pages, and its end resolves the page', async () => {
    const { pager, hub, deliver } = switchboard();
    await deliver(alarm());
    expect(pager.open()[0].triggers[0].payload.summary).toContain('Alarm: SgGuardrail-DeadLettersAlarm');
    await deliver(cleared());
    expect([pager.open(), hub.findings.size]).toEqual([[], 0]);
  });

  it.each([
    ['INSUFFICIENT_DATA', 0],
    ['OK', 1],
  ])(
    'about missing sweeps that was %s before gives %i pages, since a new install has had none',
    async (OldStateValue, pages) => {
      const { pager, slack, deliver } = switchboard();
      await deliver(alarm({ AlarmName: 'SgGuardrail-MissingSweepAlarm', OldStateValue }));
      expect([pager.pages.length, slack.posted.length]).toEqual([pages, 1]);
    },
  );

  it('that is new does not say that it has cleared', async () => {
    const { slack, deliver } = switchboard();
    await deliver(cleared({ OldStateValue: 'INSUFFICIENT_DATA' }));
    expect(slack.requests).toEqual([]);
  });

  it("of someone else's on a shared topic is only passed to the chats", async () => {
    const { pager, slack, deliver } = switchboard();
    await deliver(alarm({ AlarmName: 'orders-cpu-high' }));
    expect([pager.requests, slack.posted.length]).toEqual([[], 1]);
  });

  it('goes to a route without a match, and to none with one', async () => {
    const { vendors, payments, pager, deliverAll } = routed({
      routes: [...routes, { minSeverity: 'critical', teamsWebhookSecret: 'platform' }],
    });
    await deliverAll(alarm(), cleared());
    expect([signs(vendors.platform), payments.requests, pager.requests]).toEqual([['🚨', '✅'], [], []]);
  });
});
