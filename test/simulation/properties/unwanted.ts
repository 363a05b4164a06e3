import { has, keyOf, NEVER, rulesAt } from '../truth.js';
import { clockTime } from '../world/diary.js';
import { DAY, MINUTE } from '../world/scheduler.js';
import { isUnwanted } from './contract.js';
import { episodes, isEmpty, isHeld, isRestless, ownWrites } from './episodes.js';
import type { Property } from './property.js';

/** Once the faults stop, a new rule that a check with the action `restore` names is gone, unless a hold covers it. */
export const unwanted: Property = {
  names: ['unwanted-rule-revoked'],
  examine(truth, trials) {
    for (const episode of episodes(truth)) {
      const { group, direction, calls, known, from, to } = episode;
      const changes = calls.filter(({ added, removed }) => !isEmpty([...added, ...removed], direction));
      const [first] = changes;
      if (!first) continue;
      const earlier = [...group.initial, ...group.calls.flatMap(({ added, at }) => (at <= from ? added : []))];
      const touched = changes.flatMap(({ added, removed }) => [...added, ...removed]).map(keyOf);
      const removed = changes.flatMap((call) => call.removed);
      const held =
        isHeld(episode, first) ||
        isRestless(episode) ||
        changes.some(({ knownAt, kind }) => knownAt === NEVER || kind === 'revoke') ||
        ownWrites(group, touched, from - DAY - 10 * MINUTE, from) > 0 ||
        new Set(touched).size < touched.length ||
        known.every((rule) => has(removed, keyOf(rule)));
      for (const call of changes) {
        for (const rule of call.added.filter((each) => isUnwanted(truth, each, call.after))) {
          const key = keyOf(rule);
          const overlapsModified = removed.some(({ peer }) => peer === rule.peer);
          if (held || has(earlier, key) || overlapsModified) trials.exempt('unwanted-rule-revoked');
          else {
            const revoked = ownWrites(group, [key], call.at, to) > 0 || !has(rulesAt(group, to), key);
            const complaint = (): string => `not revoked: ${group.name} gained ${key} at ${clockTime(call.at)}`;
            trials.check('unwanted-rule-revoked', revoked, complaint);
          }
        }
      }
    }
  },
};
