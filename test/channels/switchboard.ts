import { onTestFinished, vi } from 'vitest';
import type { Alert } from '../../core/alerts/alert.js';
import type { Notification } from '../../core/model/channel-state.js';
import { CHANNELS, destinationsOf } from '../../core/policy/routes.js';
import type { SettingsInput } from '../../core/policy/settings.js';
import { pagerDuty } from '../../functions/channels/pagerduty.js';
import { receive, runJob } from '../../functions/channels/receive.js';
import { securityHub } from '../../functions/channels/security-hub.js';
import type { ChannelServices } from '../../functions/channels/services.js';
import { slack } from '../../functions/channels/slack/slack.js';
import { teams } from '../../functions/channels/teams/teams.js';
import { ACCOUNT, REGION } from '../../sandbox/identity.js';
import { SecurityHub } from '../../sandbox/services/security-hub.js';
import { PagerDuty } from '../../sandbox/vendors/pagerduty.js';
import { Slack } from '../../sandbox/vendors/slack.js';
import { Teams } from '../../sandbox/vendors/teams.js';
import { settingsOf } from '../policy/settings.js';
import { published } from '../sample-alerts.js';
import { Objects } from '../simulation/world/bucket.js';
import { MINUTE, Scheduler, SECOND } from '../simulation/world/scheduler.js';

export const ALL_CHANNELS = {
  slackWebhookSecret: 'slack',
  teamsWebhookSecret: 'teams',
  pagerDutySecret: 'pager',
  securityHub: true,
};

const HOME = { account: ACCOUNT, region: REGION, partition: 'aws' };
const MODELS = { slack: Slack, teams: Teams, pagerduty: PagerDuty };
const PATIENCE = 10 * SECOND;

/** `kill` stops the invocation before the call, and `kill-after` once the call has taken effect. */
type Fault = 'error' | 'error-after' | 'kill' | 'kill-after' | undefined;

/**
 * The channels function with its bucket, its queue and the vendors, all in memory and on a seeded clock. Invocations
 * overlap, and are repeated as Lambda and SQS would. `fetch` is replaced, so no request leaves the process.
 */
export function switchboard(settings: SettingsInput = ALL_CHANNELS, seed = 1) {
  const scheduler = new Scheduler(seed);
  const now = () => scheduler.now;
  const destinations = destinationsOf(settingsOf(settings));
  const objects = new Objects();
  const hub = new SecurityHub();
  const secrets = new Map();
  const vendors = {};
  const hosts = {};
  for (const [n, { channel, secret }] of destinations.entries()) {
    if (!secret) continue;
    const host = `127.0.0.1:${n + 1}`;
    vendors[secret] = hosts[host] = new MODELS[channel](now);
    secrets.set(secret, vendors[secret].secret(`http://${host}`));
  }
  let pending = 0;
  let messages = 0;

  const fetching = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url: URL, { body }) => {
    await scheduler.sleep(scheduler.jitter(200));
    const answer = hosts[url.host].answer(url.pathname + url.search, body);
    await scheduler.sleep(answer === 'silence' ? PATIENCE : scheduler.jitter(200));
    if (typeof answer === 'string') throw new TypeError(`No answer from ${url}`);
    return {
      ...answer,
      ok: answer.status < 300,
      headers: new Headers(answer.headers),
      text: async () => answer.body ?? '',
    };
  });
  onTestFinished(() => fetching.mockRestore());

  /** Resolves with whether the invocation succeeded. */
  function invoke(work: (services: ChannelServices) => Promise<unknown>): Promise<boolean> {
    const { promise, resolve } = withResolver();
    let isDead = false;
    const deadline = now() + MINUTE;
    const call = async (name: string, apply: () => unknown) => {
      await scheduler.sleep(scheduler.jitter(40));
      const fault = isDead ? 'kill' : board.fault(name);
      const result = fault === 'error' || fault === 'kill' ? undefined : apply();
      if (fault?.startsWith('kill')) {
        if (!isDead) scheduler.after(Math.max(deadline - now(), 0), () => resolve(false));
        isDead = true;
        await new Promise(() => {});
      }
      await scheduler.sleep(scheduler.jitter(40));
      if (fault) throw new Error(`${name} failed`);
      return result;
    };
    const clock = { now, sleep: (time) => scheduler.sleep(time > SECOND ? time : scheduler.jitter(200)) };
    const importing = (Findings) =>
      call('hub', () => hub.actions.BatchImportFindings(JSON.parse(JSON.stringify({ Findings }))).FailedFindings);
    const note = (message, fields) => board.log.push({ message, ...fields });
    const services = {
      ...{ ...HOME, stackName: 'SgGuardrail', destinations, clock, deadline, patience: PATIENCE },
      channels: { slack, teams, pagerduty: pagerDuty, 'security-hub': securityHub(HOME, importing, clock) },
      secret: (name) => call(`secret ${name}`, () => secrets.get(name) ?? missingSecret()),
      bucket: objects.port(
        ({ port, apply }) => call(port, apply),
        () => undefined,
      ),
      queue: { send: (job, seconds) => call('queue', () => enqueue(JSON.stringify(job), Math.min(seconds, 900))) },
      setAside: (channel, body, why) =>
        call('setAside', () => board.setAside.push({ channel: CHANNELS[channel].name, body, why })),
      log: { info: note, warn: note, error: note },
    };
    board.invocations++;
    work(services).then(
      () => resolve(true),
      (error) => {
        note('The invocation failed', { error });
        resolve(false);
      },
    );
    return promise;
  }

  async function retried(attempt: (n: number) => Promise<boolean>, waits: number[], body: string) {
    pending++;
    let isDone = false;
    for (const [n, seconds] of waits.entries()) {
      await scheduler.sleep(seconds * SECOND + scheduler.jitter(20));
      isDone = await attempt(n);
      if (isDone) break;
    }
    if (!isDone) board.deadLetters.push(body);
    pending--;
  }

  function enqueue(body: string, seconds: number) {
    const attempt = (n) => invoke((services) => runJob(services, JSON.parse(body), n > 0));
    void retried(attempt, [seconds, ...Array(59).fill(120)], body);
  }

  const board = {
    ...{ scheduler, secrets, vendors, hub, invoke, objects },
    /** The vendors of `ALL_CHANNELS`. */
    slack: vendors.slack as Slack,
    teams: vendors.teams as Teams,
    pager: vendors.pager as PagerDuty,
    log: [],
    /** The channels' own dead letters. */
    setAside: [],
    /** What Lambda or SQS gave up on. */
    deadLetters: [],
    invocations: 0,
    fault: (_call: string): Fault => undefined,
    /** An alert as if this install sent it now. */
    here: (alert: Alert): Alert => ({
      ...alert,
      account: ACCOUNT,
      region: REGION,
      time: new Date(now()).toISOString(),
    }),
    /** SNS delivers it once after each of the delays, in seconds. */
    publish(message: Alert | string, delays = [0], Subject = '') {
      const notification: Notification = {
        MessageId: `m${++messages}`,
        TopicArn: `arn:aws:sns:${REGION}:${ACCOUNT}:alerts`,
        Timestamp: new Date(now()).toISOString(),
        Subject,
        Message: typeof message === 'string' ? message : JSON.stringify(published(message).json),
      };
      const attempt = () => invoke((services) => receive(services, notification));
      for (const delay of delays) void retried(attempt, [delay, 60, 120], notification.Message);
    },
    advance: (seconds: number) => scheduler.run(seconds * SECOND),
    /** Lets time pass until nothing is left to do. */
    async settle(mostSeconds = 7200) {
      await scheduler.run(mostSeconds * SECOND, () => pending === 0);
      if (pending > 0) throw new Error(`Still busy after ${mostSeconds} s.`);
    },
    async deliver(message: Alert | string, Subject?: string) {
      board.publish(message, [0], Subject);
      await board.settle();
    },
  };
  return board;
}

function withResolver() {
  let resolve: (succeeded: boolean) => void;
  const promise = new Promise<boolean>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

function missingSecret(): never {
  throw Object.assign(new Error('No such secret.'), {
    name: 'ResourceNotFoundException',
    $metadata: { httpStatusCode: 400 },
  });
}
