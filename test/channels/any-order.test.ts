import fc from 'fast-check';
import { expect, it } from 'vitest';
import { incident } from '../sample-alerts.js';
import { HISTORIES } from '../simulation/generate/all.js';
import { play } from '../simulation/play.js';
import { closed, folded, opened } from './news.js';
import { ALL_CHANNELS, switchboard } from './switchboard.js';

// SNS delivers late, twice and out of order. Whenever all has arrived, pages and findings agree with the incidents.

/** Set `CHANNEL_RUNS=20` for a longer search. */
const RUNS = Number(process.env.CHANNEL_RUNS ?? 1);
const INCIDENTS = 4;

const delays = fc.array(fc.constantFrom(0, 0, 0.05, 0.3, 2, 20, 400), { minLength: 1, maxLength: 3 });
const event = fc.record({
  n: fc.nat(INCIDENTS - 1),
  says: fc.constantFrom('critical', 'critical', 'warning', 'closed', 'closed'),
});
const message = fc.record({
  events: fc.array(event, { minLength: 1, maxLength: 4, size: 'xsmall' }),
  isDigest: fc.boolean(),
  delays,
});
const rounds = fc.array(fc.array(message, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 3 });
const troubles = fc.array(
  fc.constantFrom({ status: 503 }, { status: 429, headers: { 'retry-after': '3' } }, 'silence', 'hang-up'),
  { maxLength: 4 },
);
/** A third could use up Lambda's three tries. Then the message is a dead letter, which raises an alarm. */
const faults = fc.array(fc.tuple(fc.nat(150), fc.constantFrom('error', 'error-after', 'kill', 'kill-after')), {
  maxLength: 2,
});

/** What the topic has said so far, read in the order in which it was said. */
class Told {
  second = 0;
  digests = 0;
  messages = 0;
  readonly open = new Set();
  /** Those that have had a critical alert of their own since they opened. */
  readonly paged = new Set();
  /** Those that a digest has called critical since they opened. */
  readonly inStorm = new Set();

  alertsOf({ events, isDigest }) {
    const alerts = events.map(({ n, says }) => {
      const key = incident(n);
      if (says === 'closed') {
        for (const set of [this.open, this.paged, this.inStorm]) set.delete(key);
        return closed(n, ++this.second);
      }
      this.open.add(key);
      if (says === 'critical') (isDigest ? this.inStorm : this.paged).add(key);
      return opened(n, ++this.second, { severity: says });
    });
    const sent = isDigest ? [folded(++this.digests, ++this.second, alerts)] : alerts;
    this.messages += sent.length;
    return sent;
  }
}

const keyOf = ({ ProductFields }) => ProductFields['sg-guardrail/incidentId'];
const isStorm = (key) => key >= incident(0xd000);

function expectAgreement({ pager, hub, deadLetters }, { open, paged, inStorm }) {
  const pages = pager.open().map(({ key }) => key);
  expect(new Set(pages.filter((key) => !isStorm(key)))).toEqual(paged);
  if ([...inStorm].some((key) => !paged.has(key))) expect(pages.filter(isStorm)).not.toEqual([]);
  if (open.size === 0) expect(pages).toEqual([]);
  expect(new Set(hub.active().map(keyOf))).toEqual(open);
  expect(deadLetters).toEqual([]);
}

async function playRounds(board, history) {
  const told = new Told();
  for (const round of history) {
    for (const each of round) for (const alert of told.alertsOf(each)) board.publish(alert, each.delays);
    await board.settle();
    expectAgreement(board, told);
  }
  return told;
}

it('a page is open exactly while its incident is, and a chat gets each message once', async () => {
  const property = fc.asyncProperty(rounds, troubles, fc.nat(), async (history, script, seed) => {
    const board = switchboard(ALL_CHANNELS, seed);
    for (const vendor of [board.pager, board.teams]) vendor.script.push(...script);
    const { messages } = await playRounds(board, history);
    expect([board.slack.posted.length, board.teams.posted.length]).toEqual([messages, messages]);
  });
  await fc.assert(property, { seed: 13, numRuns: 100 * RUNS });
});

it('so it is when calls to AWS fail and the function is killed, and a chat misses nothing', async () => {
  const property = fc.asyncProperty(rounds, faults, fc.nat(), async (history, planned, seed) => {
    const board = switchboard({ ...ALL_CHANNELS, slackWebhookSecret: undefined }, seed);
    const plan = new Map(planned);
    let calls = 0;
    board.fault = () => plan.get(calls++);
    const { messages } = await playRounds(board, history);
    const withoutRemark = (text) => text.replace(/^\S+|\nOut of date\n.*/g, '');
    expect(new Set(board.teams.shown().map(withoutRemark)).size).toBe(messages);
  });
  await fc.assert(property, { seed: 14, numRuns: 100 * RUNS });
});

it('a trigger that comes again never wakes anyone after its incident has closed', async () => {
  const property = fc.asyncProperty(delays, delays, troubles, fc.nat(), async (opens, ends, script, seed) => {
    const { pager, publish, settle } = switchboard({ pagerDutySecret: 'pager' }, seed);
    pager.script.push(...script);
    publish(opened(1), opens);
    publish(closed(1), ends);
    await settle();
    expect(pager.requests.map(({ body }) => JSON.parse(body).event_action).join(' ')).not.toContain('resolve trigger');
    expect(pager.open()).toEqual([]);
  });
  await fc.assert(property, { seed: 15, numRuns: 100 * RUNS });
});

it("the guard's own alerts leave a page for each critical incident that is open, and none in the end", async () => {
  let pages = 0;
  const property = fc.asyncProperty(HISTORIES, fc.infiniteStream(delays), async (history, lateness) => {
    const alerts = (await play(history)).truth.alerts.map(({ alert }) => alert);
    const board = switchboard({ pagerDutySecret: 'pager' });
    const open = new Set();
    for (const part of [alerts.slice(0, alerts.length / 2), alerts.slice(alerts.length / 2)]) {
      for (const alert of part) {
        board.publish(alert, lateness.next().value);
        for (const { incidentId, state, severity } of alert.digest?.groups.filter(({ outcome }) => outcome) ?? [
          alert,
        ]) {
          if (state === 'closed') open.delete(incidentId);
          else if (severity === 'critical') open.add(incidentId);
        }
      }
      await board.settle();
      const text = JSON.stringify(board.pager.open());
      expect([...open].filter((incidentId) => !text.includes(incidentId))).toEqual([]);
    }
    expect(board.pager.open().map(({ key }) => key)).toEqual([...open]);
    pages += board.pager.pages.length;
  });
  await fc.assert(property, { seed: 16, numRuns: 80 * RUNS, unbiased: true });
  expect(pages).toBeGreaterThan(10);
});
