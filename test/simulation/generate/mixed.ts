import fc from 'fast-check';
import type { SettingsInput } from '../../../core/policy/settings.js';
import type { Direction } from '../../../sandbox/ec2/rule.js';
import { type Act, FAULTS, type Fault, type GroupPlan, type History, type Step } from '../history.js';
import { anyAct, interruption, restore, trouble } from './acts.js';
import { flag, one, rarely, record, weighted } from './choices.js';

// Histories in which any actor may meet any other, under any fault.

const port = one('', '', 'bucket.put', 'bucket', 'ec2.authorize', 'ec2.authorize', 'ec2', 'topic', 'queue');
const skip = weighted([3, one(0)], [3, fc.nat(4)], [1, fc.nat(24)]);
const event = one<number[][]>([0], [0], [2], [7], [25], [80], [400], [0, 0], [0, 20], [3, 700], [], []);
const anyEvents = rarely([], 2, fc.array(event, { minLength: 1, maxLength: 3 }));

export const whichGroup = weighted<Step['group']>([6, one(0)], [2, fc.nat(3)], [1, one('all')]);
export const direction = rarely<Direction>('ingress', 6, one('egress'));
export const batchSize = one(10, 1);
export const timing = fc.nat(1000);

export function faults(times: fc.Arbitrary<Fault['times']>, maxLength: number): fc.Arbitrary<Fault[]> {
  const fault = record<Fault>({ fault: one(...FAULTS), on: port, skip, times });
  return weighted<Fault[]>([1, fc.constant([])], [1, fc.array(fault, { minLength: 1, maxLength })]);
}

function steps(
  does: fc.Arbitrary<Act>,
  events: fc.Arbitrary<Step['events']>,
  group = whichGroup,
): fc.Arbitrary<Step[]> {
  const step = record<Step>({
    wait: one(0, 1, 3, 9, 12, 20, 45, 70, 130, 130, 400, 400, 400, 1000, 4000, 90_000),
    group,
    direction,
    does,
    events,
    staleSeconds: rarely(0, 5, one(1, 5, 15, 45, 90)),
    faults: faults(weighted<Fault['times']>([24, one(1)], [7, one(2, 3, 8)], [1, one('outage')]), 3),
    meanwhile: rarely<Step['meanwhile']>(undefined, 4, record({ on: port, skip, does: interruption, stalls: flag })),
  });
  return fc.array(step, { minLength: 1, maxLength: 6, size: 'max' });
}

const action = (usual: 'restore' | 'alert', odds: number, other: 'restore' | 'alert') =>
  record({ action: rarely(usual, odds, one(other)) });

export const settings = record<SettingsInput>({
  mode: rarely<'restore' | 'alert'>('restore', 24, one('alert')),
  maxRestoresPerHour: rarely(20, 2, one(1, 2)),
  restoreAfterDeploys: rarely(false, 4, one(true)),
  probationSeconds: rarely(300, 5, one(120, 900)),
  checks: record({
    'empty-group': action('restore', 15, 'alert'),
    'failed-replace': action('restore', 15, 'alert'),
    'lost-rules': action('alert', 3, 'restore'),
    'open-to-world': action('alert', 1, 'restore'),
    'duplicate-peer': action('alert', 4, 'restore'),
  }),
});

const fewRules = fc.integer({ min: 1, max: 15 });
export const manyRules = fc.integer({ min: 1, max: 127 });
const anyKind = rarely<GroupPlan['kind']>('in-use', 7, one('unused', 'default', 'on-trial'));

export function groups(ingress: fc.Arbitrary<number>, kind = anyKind): fc.Arbitrary<GroupPlan[]> {
  const group = record<GroupPlan>({ ingress, egress: one(1, 1, 2, 3, 6), kind });
  return weighted([3, fc.tuple(group)], [2, fc.array(group, { minLength: 1, maxLength: 3 })]);
}

/** CloudTrail is slow as a whole, so that the guardrail hears of a deploy only after its sequel. */
const allLate = one<Step['events'][]>([[45]], [[120]]);

export const mixedHistories = record<History>({
  settings,
  asInstalled: rarely(false, 2, one(true)),
  groups: groups(weighted([5, fewRules], [6, manyRules], [1, one(0)])),
  steps: steps(anyAct, weighted([6, anyEvents], [1, allLate])),
  batchSize,
  timing,
});

/** What is rare among the mixed histories: groups that race for the breaker, offences to revoke, and operators' restores. */
export const crowdedHistories = record<History>({
  settings: fc
    .tuple(settings, one(1, 20), one<('restore' | 'alert')[]>('restore', 'alert'))
    .map(([given, maxRestoresPerHour, action]) => ({
      ...given,
      maxRestoresPerHour,
      maxAlertsPerMinute: maxRestoresPerHour === 1 ? 1 : 0,
      checks: { ...given.checks, 'duplicate-peer': { action } },
    })),
  groups: fc.array(record<GroupPlan>({ ingress: manyRules, egress: one(1), kind: one('in-use') }), {
    minLength: 2,
    maxLength: 2,
  }),
  steps: steps(weighted([5, trouble], [2, restore]), anyEvents, one<Step['group'][]>(0, 'all')),
  batchSize,
  timing,
});
