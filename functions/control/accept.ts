import type { Decision } from '../../core/decide/decision.js';
import { knownGood } from '../../core/decide/known-good.js';
import type { Observation } from '../../core/decide/observation.js';
import { acceptGroup, acceptIncidents } from '../../core/decide/operator/accept.js';
import { contradicted } from '../../core/decide/watch/readiness.js';
import type { RequestFor } from '../../core/payloads/request.js';
import { BadRequest } from '../../core/payloads/request.js';
import { diffRules } from '../../core/rules/diff.js';
import type { Services } from '../services.js';
import { openGroupIds, recordIndex } from '../store/record-index.js';
import type { Accepted, AcceptedMany } from './answers.js';
import { findIncident } from './find-incident.js';
import { changeGroup } from './group-access.js';
import { forGroups } from './many-groups.js';

type Request = RequestFor<'accept'>;
type Result = AcceptedMany['results'][number];

export async function accept(services: Services, request: Request, timeLeft: number): Promise<Accepted | AcceptedMany> {
  const { groupId, incidentId, nextToken } = request;
  if (groupId)
    return changeGroup(services, groupId, async (observation) =>
      accepting(observation, acceptGroup(observation, { reason: request.reason, by: request.operator })),
    );
  const found = incidentId ? await findIncident(services, incidentId) : undefined;
  if (incidentId && found && 'groupId' in found) {
    const result = await acceptOpen(services, found.groupId, request, [incidentId]);
    return result.outcome === 'accepted' ? result : { outcome: result.outcome, results: [result], remaining: [] };
  }
  const named = found && 'digestOf' in found ? found.digestOf : undefined;
  const groupIds = openGroupIds(await recordIndex(services)).filter((id) => named?.has(id) ?? true);
  const page = await forGroups(services, { groupIds, nextToken, timeLeft }, (id) =>
    acceptOpen(services, id, request, named?.get(id)).catch(
      (error: Error): Result => ({ outcome: 'failed', groupId: id, message: error.message }),
    ),
  );
  const outcome = (['failed', 'accepted'] as const).find((each) =>
    page.results.some((result) => result.outcome === each),
  );
  return { outcome: outcome ?? 'no-change', ...page };
}

/** Accepts those of the group's open incidents that are named, or all of them. */
function acceptOpen(
  services: Services,
  groupId: string,
  { reason, operator: by }: Request,
  named: string[] | undefined,
): Promise<Result> {
  return changeGroup<Result>(services, groupId, async (observation) => {
    const ids = observation.record.incidents.map(({ id }) => id).filter((id) => named?.includes(id) ?? true);
    if (ids.length === 0)
      return { answer: () => ({ outcome: 'no-change', groupId, message: 'The incident has ended already.' }) };
    return accepting(
      observation,
      acceptIncidents(observation, ids, {
        action: 'accept',
        reason,
        by,
        incidentId: ids.length === 1 ? ids[0] : undefined,
      }),
    );
  });
}

function accepting(
  { record, group, journal, context: { now } }: Observation,
  decision: Decision,
): { decision: Decision; answer(): Accepted } {
  // Accepting a read from before a revoke would have the guard restore what the operator meant to let go.
  if (contradicted(journal, group.rules, now).some(({ effect }) => effect === 'removed')) {
    throw new BadRequest(
      `groupId: EC2 still shows rules that were just revoked from ${group.id}. Try again in a moment.`,
    );
  }
  const snapshot = decision.snapshots.at(-1)?.id ?? '';
  const change = diffRules(knownGood(record, now), knownGood(decision.record, now));
  return {
    decision,
    answer: () => ({ outcome: 'accepted', groupId: group.id, groupName: group.name, snapshot, change }),
  };
}
