import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readFiles } from '../../cli/replay/read/files.js';
import { groupBy } from '../../core/group-by.js';
import { replay } from '../../core/replay/replay.js';
import { startAccount } from '../../sandbox/account.js';
import {
  APP,
  DUAL_STACK_VPC,
  OFFICE,
  postgres,
  RESPONDERS_NAMED,
  ssh,
  tcp,
  VPN,
  WORKERS,
  WORLD,
} from '../fresh-account.js';
import { settingsOf } from '../policy/settings.js';
import { logFiles } from './log-files.js';
import { withoutRevokedRules } from './scene.js';

const POOL = [postgres(OFFICE), postgres(VPN), postgres(APP), tcp(80, WORKERS), ssh(WORLD), ssh('198.51.100.7/32')];
const SETTINGS = { ...RESPONDERS_NAMED, mode: 'alert', incidentDays: 1 };
const HISTORIES = 200;
const GROUPS_AT_ONCE = 4;

const ACTS = {
  add: (actor, group, rules) => actor.authorize(group, rules),
  remove: (actor, group, [rule]) => actor.revoke(group, [rule]),
  removeById: (actor, group) => actor.revokeById(group, group.ingress().slice(0, 1)),
  edit: (actor, group, [rule]) => group.ingress()[0] && actor.modify(group, group.ingress()[0], rule),
  wipe: (actor, group) => actor.wipe(group),
  deploy: (actor, group, rules) => actor.replace(group, rules),
  failedDeploy: (actor, group, [rule]) => actor.replace(group, [...group.ingress(), rule, rule]),
  failedSwap: (actor, group) => actor.replace(group, [postgres('sg-00000000000000bad')]),
  refusedDelete: (actor, group) => actor.delete(group),
};

const someRules = fc.shuffledSubarray(POOL, { minLength: 1, maxLength: 4 });
const history = fc.record({
  first: someRules,
  origin: fc.constantFrom('older', 'older', 'created', 'created with IPv6'),
  inUse: fc.constantFrom(true, true, true, false),
  steps: fc.array(
    fc.record({
      act: fc.constantFrom(...Object.keys(ACTS)),
      who: fc.constantFrom('terraform', 'terraform', 'person', 'ci', 'responder'),
      rules: someRules,
      // A call is never made within a second of a deadline of the guard's, where milliseconds would decide.
      pause: fc.constantFrom(7, 7, 49, 147, 931, 4207),
    }),
    { minLength: 2, maxLength: 7 },
  ),
});

/** Plays the histories side by side, each on a group of its own, against the deployed guard. */
async function playOnGuard(account, histories) {
  const specOf = ({ first, inUse, origin }) => ({
    ingress: first,
    inUse,
    ...(origin.endsWith('IPv6') && { vpcId: DUAL_STACK_VPC }),
  });
  const older = histories.map((each) => each.origin === 'older' && account.seed(specOf(each)));
  await account.deploy(SETTINGS);
  await account.settle();
  await account.advance(7200);
  account.forget();
  const start = Math.ceil(account.clock.now() / 1000) * 1000;
  const groups = [];
  for (const [n, each] of histories.entries()) groups.push(older[n] || (await account.terraform.create(specOf(each))));
  const timed = histories.flatMap(({ steps }, n) => {
    let at = start + 700_000;
    return steps.map((step) => {
      at += step.pause * 1000;
      return { ...step, group: groups[n], at };
    });
  });
  for (const [at, steps] of groupBy(
    timed.sort((a, b) => a.at - b.at),
    (step) => step.at,
  )) {
    await account.advance((at + 300 - account.clock.now()) / 1000);
    for (const { act, who, group, rules } of steps) if (group.exists) await ACTS[act](account[who], group, rules);
  }
  await account.advance(1800);
  return groups;
}

const summary = (alerts) => {
  const restores = alerts.filter(({ wouldRestore = 'none' }) => wouldRestore !== 'none');
  const news = alerts.filter(({ outcome }) => outcome !== 'resolved');
  const holdsOf = (some) => [...new Set(some.flatMap(({ holds }) => holds))].filter((hold) => hold !== 'alert-mode');
  const isWhole = ({ wouldRestore }) => wouldRestore === 'all';
  return {
    // Only the ending after a whole restore is spared, and only the holds from before the first one are settled.
    alerts: isWhole(news.at(-1)) ? news.length : alerts.length,
    holds: holdsOf(alerts.slice(Math.max(0, alerts.findIndex(isWhole)))).sort(),
    callers: news.map(({ caller }) => caller?.arn),
    checks: [...new Set(alerts.flatMap(({ findings }) => findings.map(({ check }) => check)))],
    result: restores.length > 0 ? 'restore' : 'alert',
    isOpen: alerts.at(-1).state === 'open',
    second: Math.round(Date.parse(alerts[0].time) / 1000),
  };
};

it('finds the incidents that the deployed guard found, with the same verdict, wherever the past is determined', async () => {
  const counts = { determined: 0, restore: 0, alert: 0 };
  const property = fc.asyncProperty(
    fc.array(history, { minLength: GROUPS_AT_ONCE, maxLength: GROUPS_AT_ONCE }),
    async (histories) => {
      const account = await startAccount({ deploy: false, startAt: Date.parse('2026-12-01T10:00:00Z') });
      try {
        const groups = await playOnGuard(account, histories);
        for (const records of [account.cloudtrail.records, withoutRevokedRules(account.cloudtrail.records)]) {
          const past = await readFiles([logFiles(account, records).folder], {}, { progress() {} });
          // The guard had known its first groups for two hours when the first call was made.
          const { incidents, unknown } = replay({ ...past, since: past.since - 7_200_000 }, settingsOf(SETTINGS));
          for (const { id } of groups.filter((group) => !unknown.some(({ groupId }) => groupId === group.id))) {
            const told = groupBy(
              account.alerts().filter(({ groupId }) => groupId === id),
              ({ incidentId }) => incidentId,
            );
            const found = incidents.filter(({ groupId }) => groupId === id);
            const wanted = [...told.values()].map(summary);
            const comparable = found.map((incident) => ({
              ...incident,
              holds: incident.holds.toSorted(),
              callers: (incident.parts ?? [incident]).map(({ caller }) => caller?.arn),
            }));
            expect(comparable).toMatchObject(wanted.map(({ second: _second, ...same }) => same));
            for (const [n, { time }] of found.entries())
              expect(Math.abs(Date.parse(time) / 1000 - wanted[n].second)).toBeLessThan(3);
            counts.determined++;
            for (const { result } of found) counts[result]++;
          }
        }
      } finally {
        await account.stop();
      }
    },
  );
  await fc.assert(property, { seed: 15, numRuns: HISTORIES / GROUPS_AT_ONCE, endOnFailure: true });
  expect(counts.determined).toBeGreaterThan(HISTORIES);
  expect(Math.min(counts.restore, counts.alert)).toBeGreaterThan(HISTORIES / 4);
}, 900_000);
