import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { webhookUrl } from '../../functions/slack/webhook-url.js';
import { alarm, channel } from './channel.js';
import { TOKEN } from './local-slack.js';

const throttled = (seconds) => ({ status: 429, headers: { 'retry-after': seconds } });

describe('a busy or failing Slack', () => {
  it('gets a burst one message a second, from one read of the secret', async () => {
    const { slack, secret, deliver } = await channel();
    for (const text of ['one', 'two', 'three']) await deliver(text);
    expect(slack.posted).toHaveLength(3);
    expect(slack.requests).toHaveLength(5);
    expect(secret).toHaveBeenCalledTimes(1);
  });

  it.each([
    ['7', 7],
    ['0', 1],
    ['soon', 1],
  ])('is left alone after Retry-After: %s', async (header, seconds) => {
    const { slack, waits, deliver } = await channel();
    slack.script.push(throttled(header));
    await deliver('hello');
    expect(waits.map((wait) => Math.floor(wait / 1000))).toEqual([seconds]);
    expect(slack.posted).toHaveLength(1);
  });

  it('fails the invocation at once when Retry-After outlasts it', async () => {
    const { slack, waits, deliver } = await channel();
    slack.script.push(throttled('60'));
    await expect(deliver('hello')).rejects.toThrow('HTTP 429');
    expect(waits).toEqual([]);
  });

  it('is asked again after a 5xx or a dropped connection', async () => {
    const { slack, waits, deliver } = await channel();
    slack.script.push({ status: 500, body: 'rollup_error' }, 'hang-up', { status: 503 });
    await deliver('hello');
    expect(waits).toEqual([500, 1000, 2000]);
    expect(slack.posted).toHaveLength(1);
  });

  it('is given up on before the function times out, if it never answers', async () => {
    const { slack, deliver } = await channel();
    slack.script.push('silence');
    await expect(deliver('hello', { timeout: 1050 })).rejects.toThrow('no answer (TimeoutError)');
  });

  it.each([
    [{ status: 410, body: 'channel_is_archived' }, 'HTTP 410 channel_is_archived', 1],
    [{ status: 404, body: `Cannot POST /services/${TOKEN}` }, 'HTTP 404.', 1],
    [{ status: 307, headers: { location: '/elsewhere' } }, 'HTTP 307', 1],
    [{ status: 500 }, 'HTTP 500', 5],
    ['hang-up', 'no answer', 5],
  ])('that keeps answering %j fails the invocation, without the URL', async (answer, why, requests) => {
    const { slack, deliver } = await channel();
    slack.script.push(...Array(10).fill(answer));
    const error = await deliver('hello').catch((thrown) => thrown);
    expect(error.message).toContain(why);
    expect(inspect(error, { depth: null, showHidden: true })).not.toMatch(/s3cr3t|127\.0\.0\.1/);
    expect(slack.requests).toEqual(Array(requests).fill(`/services/${TOKEN}`));
  });
});

describe('an alarm that Slack refuses', () => {
  it('ends in dead letters like any message', async () => {
    const { slack, deliver } = await channel();
    slack.token = 'revoked';
    await expect(deliver(alarm())).rejects.toThrow('no_service');
  });

  it.each(['ALARM', 'OK'])('is only logged if it is about Slack (%s), so that it cannot loop', async (state) => {
    const { slack, log, deliver } = await channel();
    slack.token = 'revoked';
    await deliver(alarm({ AlarmName: 'SgGuardrail-SlackDeliveryAlarm', NewStateValue: state }));
    expect(slack.requests).toHaveLength(1);
    expect(inspect(log.warn.mock.calls)).toContain('no_service');
  });
});

describe('the secret', () => {
  it('is read again when Slack refuses the cached URL, and the same message goes to the new one', async () => {
    const { slack, secret, deliver } = await channel();
    await deliver('one');
    slack.token = 'rotated';
    secret.mockReturnValue(slack.url('rotated'));
    await deliver('two');
    await deliver('three');
    expect(slack.posted).toHaveLength(3);
    expect(secret).toHaveBeenCalledTimes(2);
  });

  const URL = `https://hooks.example.com/services/${TOKEN}`;

  it.each([URL, `\ufeff ${URL}\r\n`, `{"url":" ${URL}"}`, `{"channel":"#ops","retries":3,"webhook":"${URL}"}`])(
    'may be %j',
    (secret) => expect(webhookUrl('hook', secret).href).toBe(URL),
  );

  it.each([
    [undefined, 'holds no URL'],
    [TOKEN, 'holds no URL'],
    [`{"url":"${URL}"`, 'holds no URL'],
    [`${URL}\n${URL}2`, 'holds no URL'],
    [`{"a":"${URL}","b":"${URL}2"}`, 'holds several URLs'],
    [URL.replace('https', 'http'), 'must hold an https URL'],
    [`http://127.0.0.1.example.com/${TOKEN}`, 'must hold an https URL'],
    [URL.replace('//', '//me:pw@'), 'must hold a URL without a user name'],
  ])('may not be %j, and the error does not quote it', (secret, why) => {
    expect(() => webhookUrl('hook', secret)).toThrow(`The secret hook ${why}`);
    expect(() => webhookUrl('hook', secret)).toThrow(expect.toSatisfy((error) => !inspect(error).includes('s3cr3t')));
  });
});
