import type { Doubt } from '../model.js';
import type { PlacedFinding } from '../report.js';
import { type Group, identityOf } from './groups.js';

/** The doubts that fail the deploy. What a listing or a state holds was accepted by EC2, however it reads. */
export function invalidRules(group: Group): Map<Doubt, PlacedFinding> {
  const toDeploy = group.owners.filter(({ tool, change }) => tool === 'cloudformation' || change !== 'none');
  return new Map(
    toDeploy.flatMap(({ direction, doubts }) =>
      doubts
        .filter(({ invalid }) => invalid)
        .map((doubt): [Doubt, PlacedFinding] => [
          doubt,
          {
            check: 'invalid-rule',
            direction,
            rules: [],
            message: doubt.reason,
            ...doubt.place,
            ...identityOf(group),
            related: [],
            fix: 'Correct the rule. EC2 rejects the whole request, with every other rule in it.',
          },
        ]),
    ),
  );
}
