import { inspect } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { pagerDutyAddress } from '../../functions/channels/pagerduty.js';
import { post } from '../../functions/channels/webhook.js';
import { webhookUrl } from '../../functions/channels/webhook-url.js';
import { ROUTING_KEY } from '../../sandbox/vendors/pagerduty.js';
import { SLACK_TOKEN } from '../../sandbox/vendors/slack.js';
import { Vendors } from '../../sandbox/vendors/vendors.js';

async function posted(trouble) {
  const secrets = new Map();
  const vendors = new Vendors(secrets, Date.now);
  onTestFinished(() => vendors.close());
  const slack = await vendors.slack('slack');
  slack.outage = trouble;
  const secret = secrets.get('slack');
  const timeout = trouble === 'silence' ? 50 : 60_000;
  return { slack, answer: await post({ url: new URL(secret), body: {}, secret, timeout, codeIn: (text) => text }) };
}

it.each([
  [{ status: 200, body: 'ok' }, 'taken', 'HTTP 200 ok'],
  [{ status: 400, body: 'invalid_blocks' }, 'rejected', 'HTTP 400 invalid_blocks'],
  [{ status: 410, body: 'channel_is_archived' }, 'refused', 'HTTP 410 channel_is_archived'],
  [{ status: 404, body: `Cannot POST /services/${SLACK_TOKEN}` }, 'refused', 'HTTP 404'],
  [{ status: 404, body: 'No such services' }, 'refused', 'HTTP 404'],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'refused', 'HTTP 307'],
  [{ status: 500 }, 'failed', 'HTTP 500'],
  ['hang-up', 'failed', 'no answer (UND_ERR_SOCKET)'],
  ['silence', 'failed', 'no answer (TimeoutError)'],
])('the answer %j is %s, after one request and without the URL', async (trouble, result, said) => {
  const { slack, answer } = await posted(trouble);
  expect(answer).toEqual({ result, said });
  expect(slack.requests.length).toBeLessThanOrEqual(1);
});

it('Retry-After may be a date', async () => {
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  const { answer } = await posted({ status: 503, headers: { 'retry-after': inAnHour } });
  expect(Math.round(answer.retryAfter / 600_000)).toBe(6);
});

const isDiscreet = expect.toSatisfy((error) => !inspect(error).includes('s3cr3t'));

describe("a webhook's secret", () => {
  const URL = `https://hooks.example.com/services/${SLACK_TOKEN}?sp=%2Frun&sig=a-b_c`;

  it.each([URL, `\ufeff ${URL}\r\n`, `{"url":" ${URL}"}`, `\ufeff{"channel":"#ops","retries":3,"webhook":"${URL}"}`])(
    'may be %j',
    (secret) => expect(webhookUrl(secret).href).toBe(URL),
  );

  it.each([
    ['', 'holds no URL'],
    [SLACK_TOKEN, 'holds no URL'],
    [`{"url":"${URL}"`, 'is not JSON'],
    [`${URL}\n${URL}2`, 'holds no URL'],
    [`{"a":"${URL}","b":"${URL}2"}`, 'holds several URLs'],
    [URL.replace('https', 'http'), 'must hold an https URL'],
    [`http://127.0.0.1.example.com/${SLACK_TOKEN}`, 'must hold an https URL'],
    [URL.replace('//', '//me:pw@'), 'must hold a URL without a user name'],
  ])('may not be %j, and the error does not quote it', (secret, why) => {
    expect(() => webhookUrl(secret)).toThrow(why);
    expect(() => webhookUrl(secret)).toThrow(isDiscreet);
  });
});

describe("PagerDuty's secret", () => {
  const [US, EU] = ['', '.eu'].map((place) => `https://events${place}.pagerduty.com/v2/enqueue`);

  it.each([
    [ROUTING_KEY, US],
    [`\ufeff${ROUTING_KEY}\r\n`, US],
    [`{"routing_key":"${ROUTING_KEY}"}`, US],
    [`{"RoutingKey":"${ROUTING_KEY} ","URL":"${EU}"}`, EU],
  ])('may be %j', (secret, href) => {
    const { routingKey, url } = pagerDutyAddress(secret);
    expect([routingKey, url.href]).toEqual([ROUTING_KEY, href]);
  });

  it.each([
    ['', 'holds no routing key'],
    [ROUTING_KEY.slice(0, 20), 'holds no routing key'],
    [`{"key":"${ROUTING_KEY}"}`, 'is JSON without a routingKey'],
    [`{"routingKey":"${ROUTING_KEY}","url":"${EU.replace('https', 'http')}"}`, 'must hold an https URL'],
  ])('may not be %j, and the error does not quote it', (secret, why) => {
    expect(() => pagerDutyAddress(secret)).toThrow(why);
    expect(() => pagerDutyAddress(secret)).toThrow(isDiscreet);
  });
});
