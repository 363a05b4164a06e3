import fc from 'fast-check';
import { expect, it } from 'vitest';
import { callEntry } from '../../core/ledger/entries.js';
import { follow } from '../../core/ledger/follow.js';
import { resolve } from '../../core/ledger/resolve.js';
import { pastState } from '../../core/ledger/state-at.js';
import { inDirection } from '../../core/rules/rule.js';
import { parseWatchedCall } from '../../core/trail/parse.js';
import { startAccount } from '../../sandbox/account.js';
import { ACCOUNT, APP, REGION, tcp } from '../fresh-account.js';
import { database, eventIds, START, storedLines } from './scene.js';

const PORTS = [1, 2, 3];
const step = fc.record({
  act: fc.constantFrom('authorize', 'revoke', 'revokeById', 'modify', 'replace'),
  port: fc.constantFrom(...PORTS),
  other: fc.constantFrom(...PORTS),
  pause: fc.constantFrom(0, 0, 0, 1, 7),
});
const history = fc.array(step, { minLength: 4, maxLength: 16 });
const portsOf = (rules) => rules.map(({ fromPort }) => fromPort).sort();

/** Gives the ports that the group had at the end of each second in which something happened. */
async function play(account, group, steps) {
  const truth = new Map();
  for (const { act, port, other, pause } of steps) {
    // Nothing in CloudTrail's records orders two edits of one rule within a second.
    if (pause > 0 || act === 'modify' || account.clock.now() % 1000 > 900)
      await account.advance(pause + 1 - (account.clock.now() % 1000) / 1000);
    const [rule, isThere] = [tcp(port, APP), portsOf(group.ingress()).includes(port)];
    if (act === 'modify' && isThere) await account.person.modify(group, rule, tcp(other, APP));
    else if (act === 'replace') await account.terraform.replace(group, [rule, tcp(other, APP)]);
    else await account.person[isThere && act !== 'modify' ? act : 'authorize'](group, [rule]);
    truth.set(account.clock.now() - (account.clock.now() % 1000), portsOf(group.ingress()));
  }
  return truth;
}

/** Older records do not list the rules that a Revoke took. */
function withoutRevokedRules(event) {
  const { revokedSecurityGroupRuleSet: _rules, ...responseElements } = event.detail.responseElements ?? {};
  return { ...event, detail: { ...event.detail, responseElements } };
}

it.each([
  ['of today', (event) => event],
  ['that do not list the revoked rules', withoutRevokedRules],
])('records %s give the true state after each second, in whatever order and number they come', async (_, shaped) => {
  const property = fc.asyncProperty(history, fc.infiniteStream(fc.nat()), async (steps, dice) => {
    const account = await startAccount({ deploy: false, startAt: Date.parse(START) });
    try {
      const group = await account.person.create({ ingress: [tcp(1, APP)] });
      const truth = await play(account, group, steps);
      const lines = account.events.log.map((event) =>
        callEntry(parseWatchedCall(shaped(event)), group.id, { account: ACCOUNT, region: REGION }),
      );
      const shuffled = [...lines, ...lines.slice(2, 5)]
        .map((line) => ({ line, place: dice.next().value }))
        .sort((a, b) => a.place - b.place)
        .map(({ line }) => line);
      const entries = resolve(shuffled);
      expect(entries).toEqual(resolve(lines));
      expect(entries).toHaveLength(lines.length);
      for (const [at, ports] of truth)
        expect(portsOf(inDirection(pastState(undefined, entries, at).rules, 'ingress'))).toEqual(ports);
      const stillGone = follow(entries, () => false).absences.filter(({ hasComeBack }) => !hasComeBack);
      expect(
        portsOf(stillGone.map(({ rule }) => rule)).filter((port) => portsOf(group.ingress()).includes(port)),
      ).toEqual([]);
    } finally {
      await account.stop();
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 200 });
});

it('the installed ledger has each call once, and gives the same answer in pages of any size', async () => {
  const { account, ask, since } = await database({ mode: 'alert' });
  const [steps, delays] = fc.sample(
    fc.tuple(
      fc.array(step, { minLength: 30, maxLength: 30 }),
      fc.array(fc.array(fc.nat(200), { minLength: 1, maxLength: 3 }), { minLength: 50, maxLength: 50 }),
    ),
    { seed: 14, numRuns: 1 },
  )[0];
  const group = await account.group({ ingress: [tcp(1, APP)] });
  let sent = 0;
  account.events.delays = () => delays[sent++ % delays.length];
  const truth = await play(account, group, steps);
  await account.settle();

  const isCall = ({ kind }) => kind !== 'alert' && kind !== 'unexplained';
  const stored = storedLines(account).filter((line) => isCall(line) && line.groupId === group.id);
  expect(stored.map(({ id }) => id).sort()).toEqual(eventIds(account).sort());
  const { changes } = await ask({ since });
  expect(changes.map(({ id }) => id).sort()).toEqual(eventIds(account).sort());
  for (const limit of [1, 7]) {
    const paged = [];
    for (let page = await ask({ limit }); ; page = await ask({ limit, nextToken: page.nextToken })) {
      paged.push(...page.changes);
      if (!page.nextToken) break;
    }
    expect(paged).toEqual(changes);
  }
  for (const [at, ports] of truth) {
    const { rules } = await account.control({
      action: 'show',
      groupId: group.id,
      at: new Date(at + 999).toISOString(),
    });
    expect(portsOf(inDirection(rules, 'ingress'))).toEqual(ports);
  }
});
