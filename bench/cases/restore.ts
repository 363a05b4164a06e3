import type { Account } from '../../sandbox/account.js';
import { slow } from '../../sandbox/faults.js';
import type { Request } from '../../sandbox/gateway.js';
import type { Group } from '../../sandbox/group.js';
import { roundTrips } from '../../sandbox/round-trips.js';
import { synthesize } from '../../sandbox/stack/synth.js';
import { atMost, exactly, type Figure, sum } from '../figure.js';
import { FULL_GROUP, failReplace, install, requireRules, rulesOf, seedGroups } from '../region.js';

/** The seconds that the Revoke's event and the rejected Authorize's event take to arrive. */
const ARRIVALS = [
  [0, 0],
  [0, 2],
  [2, 0],
];

/** Long enough that requests which are sent together are all seen before the first is answered. */
const LATENCY_MS = 250;

const isAuthorize = ({ action }: Request): boolean => action.startsWith('Authorize');

export async function pathToAuthorize(account: Account): Promise<Figure[]> {
  const groups = seedGroups(account, ARRIVALS.length, FULL_GROUP);
  await install(account);
  const paths = [];
  for (const [index, db] of groups.entries()) paths.push(await followReplace(account, db, ARRIVALS[index] ?? []));
  return [
    atMost('Failed replace: round trips up to and with the Authorize', Math.max(...paths.map(({ trips }) => trips)), 5),
    exactly(
      'Failed replace: seconds of queue delay or batching window',
      Math.max(...paths.map(({ waited }) => waited)) + (await delaysInTemplate()),
      0,
    ),
  ];
}

async function followReplace(
  account: Account,
  db: Group,
  delays: number[],
): Promise<{ trips: number; waited: number }> {
  const lastArrival = Math.max(...delays);
  const left = [...delays];
  account.events.delays = () => [left.shift() ?? 0];
  await failReplace(account, db);
  const arrivesAt = account.clock.now() + lastArrival * 1000;
  if (lastArrival > 0) await account.advance(lastArrival - 1);
  account.forget();

  const isOnPath = (request: Request): boolean => request.who === 'guard' && !account.writes().some(isAuthorize);
  const latency = account.intercept(isOnPath, slow(LATENCY_MS), { times: Number.POSITIVE_INFINITY });
  await account.settle();
  latency.remove();
  requireRules(db, FULL_GROUP);
  const [authorize] = account.writes().filter(isAuthorize);
  if (!authorize) throw new Error('The group was restored before its last event arrived.');
  const earlier = account.requests({ who: 'guard' }).filter(({ ended = Infinity }) => ended < authorize.started);
  // The account's clock moves a millisecond for each request, and by whole seconds for anything that waits.
  return { trips: roundTrips(earlier) + 1, waited: Math.max(0, Math.round((authorize.at - arrivesAt) / 1000)) };
}

/** Of the guard's queue and its trigger. The local account does not act on a queue's own delay. */
async function delaysInTemplate(): Promise<number> {
  const { template } = await synthesize({});
  const onPath = Object.entries(template.Resources).filter(([id]) => /^Guardrail(Guard)?Queue[0-9A-F]{8}$/.test(id));
  if (onPath.length !== 2) throw new Error("The template lacks the guard's queue or its trigger.");
  const delays = JSON.stringify(onPath).matchAll(/"(?:MaximumBatchingWindowInSeconds|DelaySeconds)":(\d+)/g);
  return sum([...delays].map(([, seconds]) => Number(seconds)));
}

export async function writesOfRestore(account: Account): Promise<Figure[]> {
  const groups = [1, FULL_GROUP].map((count) => ({ count, db: account.seed({ ingress: rulesOf(count, count) }) }));
  await install(account);
  const figures: Figure[] = [];
  for (const { count, db } of groups) {
    account.forget();
    await failReplace(account, db);
    await account.settle();
    requireRules(db, count);
    const authorizes = account.writes().filter(isAuthorize).length;
    const what = `Restoring ${count} ${count === 1 ? 'rule' : 'rules'}`;
    figures.push(
      exactly(`${what}: Authorize calls`, authorizes, 1),
      exactly(`${what}: Revoke calls and other writes`, account.writes().length - authorizes, 0),
    );
  }
  return figures;
}
