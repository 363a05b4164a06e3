import fc from 'fast-check';
import type { Act, History, Step } from '../history.js';
import { deploy, gap, ownAddress, pick, tool } from './acts.js';
import { flag, one, rarely, record, weighted } from './choices.js';
import { batchSize, direction, faults, groups, manyRules, settings, timing, whichGroup } from './mixed.js';

/** A rule gets three restores an hour, so no more than two deploys share one. */
const NEXT_HOUR = 4000;

const failedDeploy = record({
  act: one('failed-replace'),
  by: tool,
  dropsOne: flag,
  ending: one('duplicate', 'duplicate', 'raced', 'throttled'),
  gap,
  pick: rarely(255, 1, pick),
  goesOn: rarely(false, 2, one(true)),
  inTwo: rarely(false, 2, one(true)),
});

const step = record<Step>({
  wait: one(600, 1000, 90_000),
  group: whichGroup,
  direction,
  does: weighted<Act>([8, failedDeploy], [2, deploy], [1, ownAddress]),
  events: fc.array(one<number[][]>([0], [2], [7], [25], [45], [0, 20]), { maxLength: 3 }),
  staleSeconds: rarely(0, 5, one(1, 5, 15)),
  faults: faults(one(1), 2),
});

/** Deploys fail one at a time. Events are late and calls meet faults, but nothing gives a hold a reason. */
export const failedDeploys = record<History>({
  family: one('failed-deploys'),
  settings: settings.map(({ restoreAfterDeploys, checks }) => ({
    restoreAfterDeploys,
    checks: { ...checks, 'failed-replace': { action: 'restore' } },
  })),
  asInstalled: flag,
  groups: groups(manyRules, one('in-use')),
  steps: fc
    .array(step, { minLength: 1, maxLength: 4, size: 'max' })
    .map((all) => all.map((each, position) => (position === 2 ? { ...each, wait: each.wait + NEXT_HOUR } : each))),
  batchSize,
  timing,
});
