import type { Doubt, Owner } from '../model.js';
import type { Group } from './groups.js';
import type { Prediction } from './prediction.js';

const FIX = 'Correct the rule. EC2 rejects the whole request, with every other rule in it.';

/** What EC2 will not accept of a resource. What a listing or a state holds was accepted, however it reads. */
export function faultsOf({ change, doubts, after }: Owner): Doubt[] {
  if (change === 'none') return [];
  return [
    ...doubts.filter(({ invalid }) => invalid),
    ...after.flatMap(({ place, fault }) => (fault ? { place, reason: fault } : [])),
  ];
}

export function invalidRulePredictions({ owners }: Group): Prediction[] {
  return owners.flatMap((owner) =>
    faultsOf(owner).map(
      ({ place, reason }): Prediction => ({
        finding: { check: 'invalid-rule', direction: owner.direction, rules: [], message: reason },
        places: [place],
        fix: FIX,
        failsDeploy: true,
      }),
    ),
  );
}
