import { describe, expect, it } from 'vitest';
import { cli } from '../cli/shell.js';
import { freshAccount, OFFICE, postgres, WIPES_RESTORED } from '../fresh-account.js';
import { ALL_CHANNELS } from './switchboard.js';

const settings = {
  ...WIPES_RESTORED,
  ...ALL_CHANNELS,
  email: 'oncall@example.com',
  routes: [
    { match: { tags: { team: 'payments' } }, pagerDutySecret: 'payments/pager' },
    { match: { names: ['search-*'] }, minSeverity: 'warning', teamsWebhookSecret: 'search/teams' },
  ],
};

async function accountWithChannels() {
  const account = await freshAccount({ settings, deploy: false });
  const { vendors } = account;
  const [slack, teams, pager, payments, search] = await Promise.all([
    vendors.slack('slack'),
    vendors.teams('teams'),
    vendors.pagerDuty('pager'),
    vendors.pagerDuty('payments/pager'),
    vendors.teams('search/teams'),
  ]);
  await account.deploy(settings);
  await account.settle();
  const db = await account.group({ name: 'db <!channel>', tags: { team: 'payments' }, ingress: [postgres(OFFICE)] });
  const email = account.subscriptions.find((each) => each.email);
  return { account, slack, teams, pager, payments, search, db, email };
}

it('a restore is posted to the chats, and wakes nobody', async () => {
  const { account, slack, teams, pager, db } = await accountWithChannels();
  await account.person.wipe(db);
  await account.settle();
  expect(slack.shown().at(-1).split('\n')[0]).toBe(`🟢 Restored: db &lt;!channel&gt; (${db.id}), 1 rule put back`);
  expect(teams.shown().at(-1).split('\n')[0]).toBe(`🟢 Restored: db <!channel> (${db.id}), 1 rule put back`);
  expect([pager.requests, account.securityhub.findings.size, account.deadLetters()]).toEqual([[], 0, []]);
});

it('a held loss pages its team and is a finding, until someone restores it', async () => {
  const { account, pager, payments, search, db } = await accountWithChannels();
  const standing = () => [pager.open(), payments.open(), account.securityhub.active()].map(({ length }) => length);
  await account.terraform.wipe(db);
  await account.advance(300);
  expect(standing()).toEqual([1, 1, 1]);

  await account.control({ action: 'restore', incidentId: payments.open()[0].key });
  await account.settle();
  expect([...standing(), search.requests.length]).toEqual([0, 0, 0, 0]);
});

it('an alert that Slack refuses is set aside, and status gives the reason. No secret is written anywhere', async () => {
  const { account, slack, db, email } = await accountWithChannels();
  email.pending = false;
  slack.token = 'revoked';
  await account.person.wipe(db);
  await account.advance(120);
  expect(account.deadLetters()).toEqual([expect.stringContaining(db.id)]);
  const { code, out } = await cli(account, 'status');
  expect(code).toBe(1);
  expect(out).toMatch(/Undelivered +1 message for Slack \(slack\), failing since .*HTTP 404 no_service/);
  const written = [
    account.lambda.invocations.map(({ log, result }) => [log, result]),
    [...account.bucket],
    account.deadLetters(),
  ];
  expect(JSON.stringify(written)).toContain('HTTP 404 no_service');
  expect(JSON.stringify(written)).not.toContain('s3cr3t');
});

it('a pause and an unreadable record name their group, so that its routes match', async () => {
  const { account, search, payments, db } = await accountWithChannels();
  const api = await account.group({ name: 'search-api' });
  await account.control({ action: 'pause', groupId: api.id });
  expect(account.alerts().at(-1)).toMatchObject({ outcome: 'operator', groupName: 'search-api' });

  for (const { id } of [api, db]) account.bucket.set(`groups/${id}.json`, '{');
  await account.control({ action: 'sweep' });
  await account.settle();
  expect([search.shown(), payments.open().length]).toEqual([[expect.stringContaining('this group is not watched')], 1]);
});

it('a page that waited for a mistyped name goes out once the setting is corrected', async () => {
  const account = await freshAccount({ settings: { pagerDutySecret: 'pgaer' } });
  const pager = await account.vendors.pagerDuty('pager');
  await account.terraform.wipe(await account.group({ ingress: [postgres(OFFICE)] }));
  await account.advance(300);
  await account.deploy({ pagerDutySecret: 'pager' });
  await account.settle();
  expect(pager.open()).toHaveLength(1);
});

describe('with a pager and e-mail alone', () => {
  async function paged() {
    const account = await freshAccount({
      settings: { pagerDutySecret: 'pager', email: settings.email },
      subscriber: false,
    });
    return {
      account,
      pager: await account.vendors.pagerDuty('pager'),
      email: account.subscriptions.find((each) => each.email),
    };
  }

  it('status is not green until the address is confirmed, since a restore would be told to nobody', async () => {
    const { account, email } = await paged();
    expect(await cli(account, 'status')).toMatchObject({ code: 1, out: expect.stringContaining('takes GO TO NOBODY') });
    email.pending = false;
    expect(await cli(account, 'status')).toMatchObject({
      code: 0,
      out: expect.stringContaining('go to 1 subscription.'),
    });
  });

  it('the suspension of the last address pages', async () => {
    const { account, pager, email } = await paged();
    for (const pending of [false, true]) {
      email.pending = pending;
      await account.control({ action: 'sweep' });
    }
    await account.settle();
    expect(pager.open()[0].triggers[0].payload.summary).toContain('no longer delivers');
  });
});

describe('test-alert', () => {
  it('opens and closes a test in every channel, once, and gives their answers', async () => {
    const { account, slack, teams, pager, payments, search } = await accountWithChannels();
    account.clock.run();
    slack.script.push({ status: 429, headers: { 'retry-after': '1' } });
    const answer = await account.control({ action: 'test-alert' });
    await account.settle();
    expect(answer.outcome).toBe('sent');
    expect(
      answer.channels.map(({ channel, secret, routes, open, closed }) => [channel, secret, routes, open, closed]),
    ).toEqual([
      ['slack', 'slack', [], 'HTTP 200 ok', 'HTTP 200 ok'],
      ['teams', 'teams', [], 'HTTP 202', 'HTTP 202'],
      ['teams', 'search/teams', [1], 'HTTP 202', 'HTTP 202'],
      ['pagerduty', 'pager', [], 'HTTP 202 Event processed', 'HTTP 202 Event processed'],
      ['pagerduty', 'payments/pager', [0], 'HTTP 202 Event processed', 'HTTP 202 Event processed'],
      ['security-hub', undefined, [], 'imported', 'imported'],
    ]);
    for (const chat of [slack, teams, search])
      expect(chat.shown().filter((text) => text.includes('Test: '))).toHaveLength(2);
    for (const { pages } of [pager, payments])
      expect(pages).toMatchObject([{ key: answer.incidentId, resolvedAt: expect.any(Number) }]);
    expect([...account.securityhub.findings.values()]).toMatchObject([{ RecordState: 'ARCHIVED', Sample: true }]);
    expect(account.alerts().slice(-2)).toMatchObject([
      { test: true, state: 'open' },
      { test: true, state: 'closed' },
    ]);
  });

  it("with a group, shows which routes match it, and leaves other teams' channels alone", async () => {
    const { account, payments, search } = await accountWithChannels();
    account.clock.run();
    const { code, out } = await cli(account, ['test-alert', 'db <!channel>']);
    expect(out).toMatch(/routes\[0\] +matches.*\n *routes\[1\] +does not match/);
    expect([code, payments.pages.length, search.requests]).toEqual([0, 1, []]);
  });

  it('names each channel that fails, with its answer, and raises no alarm', async () => {
    const { account, teams, pager } = await accountWithChannels();
    account.clock.run();
    teams.signature = 'renewed';
    pager.routingKey = 'f'.repeat(32);
    account.secretsmanager.secrets.delete('slack');
    account.securityhub.enabled = false;
    const { code, out } = await cli(account, 'test-alert');
    await account.settle();
    expect([code, account.deadLetters()]).toEqual([1, []]);
    expect(out).toMatch(/Slack +FAILED.*The secret slack could not be read: ResourceNotFoundException/s);
    expect(out).toMatch(/HTTP 401 AuthorizationFailed.*HTTP 400 Invalid routing key.*not subscribed/s);
    expect(out).not.toContain('s3cr3t');
  });

  it.each([
    ['its second message fails', (body) => (body.includes('"resolve"') ? { status: 503 } : undefined)],
    ['the answers are lost', (body, usual) => (body.includes('"resolve"') || usual()) && 'hang-up'],
  ])("leaves no team's page open when %s", async (_, trouble) => {
    const { account, payments } = await accountWithChannels();
    const usual = payments.answer.bind(payments);
    let requests = 0;
    payments.answer = (path, body) => (++requests <= 3 && trouble(body, () => usual(path, body))) || usual(path, body);
    expect((await account.control({ action: 'test-alert' })).outcome).toBe('failed');
    await account.settle();
    expect([payments.pages.length, payments.open(), account.deadLetters()]).toEqual([1, [], []]);
  });

  it('without a channel, still tests the topic', async () => {
    const account = await freshAccount();
    expect(await account.control({ action: 'test-alert' })).toMatchObject({ outcome: 'sent', channels: [] });
    expect(account.emails().map(({ subject }) => subject)).toEqual([
      expect.stringContaining('an incident opens'),
      expect.stringContaining('the incident closes'),
    ]);
  });
});

describe('an e-mail address', () => {
  async function sweep(account) {
    account.forget();
    await account.control({ action: 'sweep' });
    await account.settle();
    return account.alerts().map(({ state, suspendedEmail, ending }) => [state, suspendedEmail ?? ending]);
  }

  it('that was confirmed and is now suspended is reported once, until it is confirmed again', async () => {
    const { account, slack, email } = await accountWithChannels();
    expect(await sweep(account)).toEqual([]);
    email.pending = false;
    expect(await sweep(account)).toEqual([]);

    email.pending = true;
    expect(await sweep(account)).toEqual([['open', settings.email]]);
    expect(slack.shown().at(-1)).toContain(`SNS no longer delivers alerts to ${settings.email}`);
    expect(await sweep(account)).toEqual([]);
    expect(await cli(account, 'status')).toMatchObject({ code: 1, out: expect.stringContaining('Suspended') });

    email.pending = false;
    expect(await sweep(account)).toEqual([['closed', 'fixed']]);
  });

  it.each([
    ['is reported if the settings name it', settings.email, [['open', settings.email]]],
    ['may leave if it was subscribed by hand', 'guest@example.com', []],
  ])('that unsubscribes %s', async (_, address, expected) => {
    const { account, email } = await accountWithChannels();
    Object.assign(email, { email: address, pending: false });
    await sweep(account);
    account.subscriptions.splice(account.subscriptions.indexOf(email), 1);
    expect(await sweep(account)).toEqual(expected);
  });
});
