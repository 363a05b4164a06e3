import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { DAY } from '../../core/time.js';
import { incident } from '../sample-alerts.js';
import { alarm, cleared, closed, folded, opened } from './news.js';
import { switchboard } from './switchboard.js';

const throttled = (seconds) => ({ status: 429, headers: { 'retry-after': seconds } });
const SECRETS = /s3cr3t|127\.0\.0\.1/;
const everything = (board) =>
  inspect([board.log, board.setAside], { depth: null, maxArrayLength: null, maxStringLength: null });
const gaps = ({ requests }) => requests.slice(1).map(({ at }, n) => (at - requests[n].at) / 1000);

/** How many incidents each channel has been told of. */
const told = ({ slack, teams, pager, hub }) => ({
  Slack: slack.posted.length,
  Teams: teams.posted.length,
  PagerDuty: pager.pages.flatMap(({ triggers }) => triggers).length,
  'Security Hub': hub.findings.size,
});

const outage = (trouble) => (board, key) => {
  board[key].outage = trouble;
  return () => (board[key].outage = undefined);
};
const secret = (value) => (board, key) => {
  const right = board.secrets.get(key);
  board.secrets.set(key, value);
  return () => board.secrets.set(key, right);
};
const TROUBLES = [
  ['a missing secret', secret(undefined), 'could not be read: ResourceNotFoundException'],
  ['a malformed secret', secret('{"url": "s3cr3t'), 'starts like JSON, but is not JSON'],
  ['a 400', outage({ status: 400 }), 'HTTP 400'],
  ['a 404 that quotes the URL', outage({ status: 404, body: 'Cannot POST /s3cr3t' }), 'HTTP 404'],
  ['a redirect', outage({ status: 307, headers: { location: '/elsewhere' } }), 'HTTP 307'],
  ['a 429', outage(throttled('30')), 'HTTP 429'],
  ['a 503', outage({ status: 503 }), 'HTTP 503'],
  ['a hang', outage('silence'), 'no answer'],
  ['a dropped connection', outage('hang-up'), 'no answer'],
];

describe.each([
  ['Slack', 'slack'],
  ['Teams', 'teams'],
  ['PagerDuty', 'pager'],
])('%s, for an hour', (name, key) => {
  it.each(TROUBLES)('%s leaves the others on time, raises the alarm and loses nothing', async (_, begin, why) => {
    const board = switchboard();
    const end = begin(board, key);
    for (const n of [1, 2, 3]) {
      board.publish(board.here(opened(n)));
      await board.advance(2);
      expect(told(board)).toEqual({ Slack: n, Teams: n, PagerDuty: n, 'Security Hub': n, [name]: 0 });
    }
    await board.advance(330);
    expect(
      board.setAside.map(({ channel, body }) => [channel, JSON.parse(JSON.parse(body).Message).incidentId]),
    ).toEqual([1, 2, 3].map((n) => [name, incident(n)]));
    expect(board.setAside[0].why).toContain(why);

    await board.advance(3270);
    end();
    await board.settle(180);
    expect(told(board)).toEqual({ Slack: 3, Teams: 3, PagerDuty: 3, 'Security Hub': 3 });
    expect(board.setAside).toHaveLength(3);
    expect(board.deadLetters).toEqual([]);
    expect(everything(board)).not.toMatch(SECRETS);
  });
});

it('Security Hub that is switched off raises its alarm, and gets what is open once it is on', async () => {
  const board = switchboard();
  board.hub.enabled = false;
  for (const alert of [opened(1), opened(2), closed(1)]) board.publish(alert);
  await board.advance(600);
  expect(new Set(board.setAside.map(({ why }) => why))).toEqual(
    new Set([expect.stringMatching(/^Security Hub: InvalidAccess/)]),
  );
  board.hub.enabled = true;
  await board.settle();
  expect(board.hub.active().map(({ Id }) => Id)).toEqual([expect.stringContaining(incident(2))]);
});

it('a finding that Security Hub refuses is tried again without the others of its request', async () => {
  const { hub, publish, advance, log } = switchboard({ securityHub: true });
  const usual = hub.actions.BatchImportFindings;
  hub.actions.BatchImportFindings = ({ Findings }) =>
    usual({ Findings: Findings.map((each) => (each.Id.endsWith(incident(2)) ? { ...each, Title: '' } : each)) });
  publish(folded(1, 90, [opened(1), opened(2), opened(3)]));
  await advance(60);
  expect([hub.active().length, log.at(-1).keys]).toEqual([2, [incident(2)]]);
});

describe('a busy channel', () => {
  it('gets a burst in order, each message once', async () => {
    const { slack, publish, advance, setAside } = switchboard({ slackWebhookSecret: 'slack' });
    for (let n = 0; n < 9; n++) publish(opened(n, n), [n / 4]);
    await advance(30);
    expect(
      slack
        .shown()
        .map((text) => /service-(\d)/.exec(text)[1])
        .join(''),
    ).toBe('012345678');
    expect(setAside).toEqual([]);
  });

  it.each([
    ['7', 7],
    ['0', 1],
    ['soon', 1],
    ['600', 600],
    ['999999', 3600],
  ])('is left alone after Retry-After: %s', async (header, seconds) => {
    const { teams, publish, settle } = switchboard({ teamsWebhookSecret: 'teams' });
    teams.script.push(throttled(header));
    publish('one');
    if (seconds > 5) publish('two', [3]);
    await settle();
    expect(gaps(teams)[0]).toSatisfy((gap) => gap >= seconds && gap < seconds + 3);
    expect(teams.posted).toHaveLength(seconds > 5 ? 2 : 1);
  });

  it('raises no alarm for a failure that passes', async () => {
    const { slack, deliver, setAside } = switchboard({ slackWebhookSecret: 'slack' });
    slack.script.push({ status: 500, body: 'rollup_error' }, 'hang-up', { status: 503 }, 'silence');
    await deliver('hello');
    expect([slack.posted.length, setAside]).toEqual([1, []]);
  });
});

it('a message that the channel rejects holds no other back', async () => {
  const { teams, publish, advance, setAside } = switchboard({ teamsWebhookSecret: 'teams' });
  const usual = teams.answer.bind(teams);
  teams.answer = (path, body) => (body.includes('poison') ? { status: 400 } : usual(path, body));
  publish('poison');
  publish('wholesome', [0.1]);
  publish('later', [100]);
  await advance(3);
  expect(teams.shown()).toEqual([expect.stringContaining('wholesome')]);
  await advance(99);
  expect([teams.posted.length, setAside.length]).toEqual([2, 1]);
});

it('a message that has been rejected for hours does not slow the retry of a new one', async () => {
  const { teams, publish, advance } = switchboard({ teamsWebhookSecret: 'teams' });
  const usual = teams.answer.bind(teams);
  teams.answer = (path, body) => (body.includes('poison') ? { status: 400 } : usual(path, body));
  publish('poison');
  await advance(8 * 3600);
  teams.script.push({ status: 503 });
  publish('urgent');
  await advance(5);
  expect(teams.posted).toHaveLength(1);
});

it('a pager that is down throughout a storm raises the alarm, and its one page then names every group', async () => {
  const { pager, publish, advance, settle, setAside } = switchboard({ pagerDutySecret: 'pager' });
  pager.outage = { status: 500 };
  for (let n = 0; n < 6; n++) publish(folded(n, n * 90, [opened(n, n * 90)]), [n * 90]);
  await advance(480);
  expect(setAside).not.toEqual([]);
  pager.outage = undefined;
  await settle();
  expect([pager.pages.length, new Set(JSON.stringify(pager.pages).match(/service-\d/g)).size]).toEqual([1, 6]);
});

it('a finding that keeps changing while Security Hub is down raises the alarm all the same', async () => {
  const board = switchboard({ securityHub: true });
  board.fault = (call) => (call === 'hub' ? 'error' : undefined);
  for (let n = 0; n < 6; n++) board.publish(opened(1, n * 90), [n * 90]);
  await board.advance(480);
  expect(board.setAside).not.toEqual([]);
});

it('a dead channel is tried for four days, less and less often, and then only its dead letters are left', async () => {
  const { slack, publish, settle, setAside } = switchboard({ slackWebhookSecret: 'slack' });
  slack.outage = { status: 410, body: 'channel_is_archived' };
  publish(opened(1));
  await settle(5 * 86_400);
  expect(slack.requests.at(-1).at - slack.requests[0].at).toBeGreaterThanOrEqual(4 * DAY - 1000);
  expect(slack.requests.length).toBeLessThan(700);
  expect(setAside.map(({ why }) => why)).toEqual(['Slack (slack): HTTP 410 channel_is_archived']);
});

describe('an alarm that Slack refuses', () => {
  it.each([
    ['is set aside like any message', alarm(), 1],
    ['is not if it is about Slack, so that it cannot loop', alarm({ AlarmName: 'SgGuardrail-SlackDeliveryAlarm' }), 0],
    ['nor is the end of that', cleared({ AlarmName: 'SgGuardrail-SlackDeliveryAlarm' }), 0],
  ])('%s', async (_, message, copies) => {
    const { slack, teams, publish, advance, setAside, log } = switchboard();
    slack.token = 'revoked';
    publish(message);
    await advance(600);
    expect([setAside.length, teams.posted.length]).toEqual([copies, 1]);
    expect(inspect(log)).toContain('no_service');
  });
});

it('a secret that is replaced takes effect without a deploy, for the message that waited too', async () => {
  const { slack, secrets, publish, advance, deliver, settle } = switchboard({ slackWebhookSecret: 'slack' });
  await deliver('one');
  slack.token = 'rotated';
  publish('two');
  await advance(10);
  secrets.set('slack', secrets.get('slack').replace(/services\/.*/, 'services/rotated'));
  await settle(30);
  expect(slack.posted).toHaveLength(2);
});

it('a chat is told that a late message is out of date, and a page that has ended wakes nobody', async () => {
  const { teams, pager, publish, advance, settle } = switchboard();
  teams.outage = pager.outage = { status: 503 };
  publish(opened(1));
  publish(closed(1, 60), [60]);
  await advance(120);
  teams.outage = pager.outage = undefined;
  await settle();
  expect(teams.shown()).toEqual([expect.stringMatching(/^🕓.*has closed since/s), expect.stringMatching(/^✅/)]);
  expect(pager.pages).toEqual([]);
});

describe('while the bucket is down', () => {
  const bucketDown = (call) => (call.startsWith('bucket') ? 'error' : undefined);

  it('an alarm still pages, once, and its end resolves the page afterwards', async () => {
    const board = switchboard();
    board.fault = bucketDown;
    board.publish(alarm());
    await board.advance(2);
    expect([board.pager.open().length, board.slack.posted.length]).toEqual([1, 1]);
    await board.advance(600);
    board.fault = () => undefined;
    await board.deliver(cleared());
    expect([board.pager.pages.length, board.pager.open(), board.slack.posted.length]).toEqual([1, [], 2]);
  });

  it('a route gets the new incidents of a digest at once, and the ends of its old ones afterwards', async () => {
    const board = switchboard({ routes: [{ minSeverity: 'critical', teamsWebhookSecret: 'teams' }] });
    await board.deliver(opened(1));
    board.fault = bucketDown;
    board.publish(folded(1, 90, [closed(1, 10), opened(2, 20)]));
    await board.advance(30);
    board.fault = () => undefined;
    await board.settle();
    const named = board.teams.shown().map((text) => [...new Set(text.match(/service-\d/g))].join());
    expect(named).toEqual(['service-1', 'service-2', 'service-1']);
  });

  it('a repeat of an old trigger wakes someone, but its page does not stay open', async () => {
    const board = switchboard({ pagerDutySecret: 'pager' });
    for (const alert of [opened(1), closed(1)]) await board.deliver(alert);
    board.fault = bucketDown;
    board.publish(opened(1));
    await board.advance(30);
    board.fault = () => undefined;
    await board.settle();
    expect(board.pager.open()).toEqual([]);
  });
});
