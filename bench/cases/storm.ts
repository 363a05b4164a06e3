import type { Account } from '../../test/sandbox/account.js';
import type { Attempt } from '../../test/sandbox/actor.js';
import type { RuleSpec } from '../../test/sandbox/ec2/rule.js';
import type { Group } from '../../test/sandbox/group.js';
import { atMost, type Figure, number } from '../figure.js';
import { install, requireRules, seedGroups } from '../region.js';

const EVENTS_PER_GROUP = 50;
const CALLS_PER_GROUP = 5;

/** How many batches Lambda starts with on a queue that fills. */
const CONCURRENT_BATCHES = 5;

/** The nth call on a group that began with `rules`. Every mix must end with those rules in the group. */
type Mix = (account: Account, group: Group, rules: RuleSpec[], nth: number) => Promise<Attempt>;

export const MIXES = {
  'healthy churn': ({ terraform }, group, rules, nth) =>
    nth % 2 === 0
      ? terraform.revoke(group, rules.slice(nth, nth + 2))
      : terraform.authorize(group, rules.slice(nth - 1, nth + 1)),
  wipes: ({ person }, group, rules, nth) => person.revoke(group, rules.slice(nth, nth + 1)),
  'failed replaces': ({ terraform }, group, rules, nth) => {
    const list = rules.slice(nth - (nth % 2), nth - (nth % 2) + 2);
    return nth % 2 === 0 ? terraform.revoke(group, list) : terraform.authorize(group, [...list, ...list]);
  },
} satisfies Record<string, Mix>;

/** Counts until nothing is left to do, so the restores, their own events and the looks after probation are in it. */
export async function storm(account: Account, mix: keyof typeof MIXES, groupCount: number): Promise<Figure> {
  const groups = seedGroups(account, groupCount, EVENTS_PER_GROUP).map((group) => ({ group, rules: group.ingress() }));
  await install(account);
  account.lambda.concurrency = CONCURRENT_BATCHES;
  // The groups take turns, so that a batch of ten has as many groups in it as it can.
  for (let nth = 0; nth < EVENTS_PER_GROUP; nth++) {
    for (const { group, rules } of groups) await MIXES[mix](account, group, rules, nth);
  }
  const events = account.events.log.length;
  await account.settle();
  for (const { group } of groups) requireRules(group, EVENTS_PER_GROUP);

  const count = (service: string): number => account.requests({ who: 'guard', service }).length;
  const detail = `${account.writes().length} of them writes; ${number(count('s3'))} S3 requests; ${account.alerts().length} alerts`;
  const what = `${number(events)} events on ${groupCount} groups, ${mix}: EC2 calls`;
  return atMost(what, count('ec2'), CALLS_PER_GROUP * groupCount, { detail });
}
