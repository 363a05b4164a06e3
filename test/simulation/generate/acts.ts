import fc from 'fast-check';
import type { Act, Ending, Tool, Who } from '../history.js';
import { flag, one, rarely, record, weighted } from './choices.js';

export const tool = one<Tool[]>('terraform', 'pulumi', 'cloudformation');
export const gap = one(0, 0, 1, 4, 8, 30, 55);
export const pick = fc.integer({ min: 1, max: 255 });
const human = one<Who[]>('person', 'person', 'contractor', 'responder');
const anyone = weighted<Who>([3, human], [1, tool]);
const ending = rarely<Ending>('duplicate', 2, one('raced', 'throttled', 'denied'));
const deployer = weighted<Who>([3, tool], [1, human]);

const wipe = record({ act: one('wipe'), by: anyone, oneByOne: flag, byId: flag, gap: one(0, 0, 1, 4, 8, 30) });
const reaction = record({
  act: one('fix', 'fix', 'close-again', 'close-again', 'close-too', 'open-to-world', 'open-to-world', 'modify'),
  by: human,
});
const addOrRemove = record({ act: one('remove', 'add'), by: anyone, pick });
const destroy = record({ act: one('destroy'), by: anyone, detaches: flag, gap });
export const restore = record({
  act: one('restore'),
  keepExtra: rarely(false, 2, one(true)),
  of: one('group', 'incident', 'incident', 'all-open'),
});
const operator = weighted<Act>(
  [2, record({ act: one('accept', 'resume') })],
  [2, record({ act: one('pause'), everyGroup: flag, minutes: one(60, 1, 5) })],
  [2, restore],
);
const surroundings = weighted<Act>(
  [4, record({ act: one('sweep', 'delete-peer', 'detach', 'create', 'churn') })],
  [1, record({ act: one('quota'), rules: one(1, 2, 3) })],
);

const basicAct = weighted<Act>(
  [10, wipe],
  [9, record({ act: one('failed-replace'), by: deployer, dropsOne: flag, ending, gap })],
  [4, record({ act: one('healthy-replace'), by: tool, addsOne: flag, gap })],
  [1, record({ act: one('roll-back'), gap })],
  [6, addOrRemove],
  [8, reaction],
  [1, destroy],
  [2, record({ act: one('ci-job'), stay: one(5, 40, 400) })],
  [5, operator],
  [4, surroundings],
);

export const interruption = weighted<Act>(
  [5, reaction],
  [2, wipe],
  [1, addOrRemove],
  [2, destroy],
  [3, operator],
  [2, surroundings],
);

export const deploy = record({
  act: one('deploy'),
  by: tool,
  otherRole: flag,
  adds: flag,
  drops: flag,
  replaces: flag,
  gap,
});
export const visit = record({ act: one('visit'), ports: one(1, 2, 3), otherSession: flag, stay: one(5, 40, 150, 400) });
export const ownAddress = record({
  act: one('own-address'),
  by: one('job', 'job', 'person', 'contractor'),
  revokesFirst: flag,
  leaves: rarely(false, 2, one(true)),
  gap: one(0, 1, 8),
});

const failedSwap = record({
  act: one('failed-swap'),
  by: deployer,
  pick: rarely(1, 1, pick),
  refusal: one('no-such-group', 'quota', 'denied'),
  tries: one(1, 1, 3),
  corrects: rarely(false, 3, one(true)),
});

export const anyAct = weighted<Act>(
  [40, basicAct],
  [
    3,
    record({ act: one('failed-replace'), by: deployer, dropsOne: flag, ending, gap, pick, goesOn: flag, inTwo: flag }),
  ],
  [4, record({ act: one('corrected-retry'), by: tool, otherSession: flag, gap: one(12, 20, 60, 130) })],
  [3, record({ act: one('stale-pipeline'), by: tool, otherSession: flag, gap: one(240, 90, 20) })],
  [4, failedSwap],
  [4, record({ act: one('remove'), by: human, pick: one(1, 2, 4) })],
  [1, record({ act: one('purge'), by: tool, gap: one(130, 1000) })],
  [2, record({ act: one('script'), dropsOne: flag, gap: one(15, 25, 45) })],
  [2, record({ act: one('edit'), by: anyone, what: one('range', 'port') })],
  [2, deploy],
  [4, visit],
  [3, ownAddress],
  [3, record({ act: one('intrude') })],
);

/** What leaves an incident for an operator or the guard to act on. */
export const trouble = weighted<Act>(
  [3, record({ act: one('overlap', 'overlap', 'open-to-world', 'modify'), by: anyone })],
  [2, record({ act: one('failed-replace'), by: tool, dropsOne: flag, ending, gap })],
  [2, wipe],
  [1, record({ act: one('healthy-replace'), by: tool, addsOne: flag, gap })],
  [1, record({ act: one('churn', 'intrude') })],
);
