import type { Alert } from '../../core/alerts/alert.js';
import { unchanged } from '../../core/decide/decision.js';
import { noteCalls } from '../../core/decide/note-calls.js';
import { aftermathOf, reportedCalls } from '../../core/decide/operator/failed-deploy.js';
import type { GroupRecord } from '../../core/model/record.js';
import type { RequestFor } from '../../core/payloads/request.js';
import type { Rule } from '../../core/rules/rule.js';
import { readAndJudge } from '../act/read-and-judge.js';
import type { Services } from '../services.js';
import { untilWritten } from '../store/objects.js';
import type { FailedDeploy } from './answers.js';
import { carryOut, observeGroup, requireJudged, whenFree } from './group-access.js';

/** Has the group judged at once, as it will be when the deploy's events have come. Asking twice changes nothing more. */
export function deployFailed(services: Services, request: RequestFor<'deploy-failed'>): Promise<FailedDeploy> {
  const { groupId } = request;
  return untilWritten(services, groupId, async () => {
    const stored = await whenFree(services, groupId);
    const { group, context } = await observeGroup(services, stored.value);
    requireJudged(stored.value);
    const answer = (record: GroupRecord, live: Rule[], alerts: Alert[] = []): FailedDeploy => {
      const refused = alerts.flatMap(({ changes }) => changes?.skipped ?? []);
      const open = record.incidents.map(({ id }) => id);
      return {
        groupId,
        ...aftermathOf(record, live, request, refused, context),
        incidentId: alerts.at(-1)?.incidentId,
        open,
      };
    };

    const noted = noteCalls(stored.value, reportedCalls(stored.value, group.rules, request, context), context);
    if (noted === stored.value) return answer(noted, group.rules);
    // A restore that is under way ends first. The guard then judges these calls.
    const { record } = noted.restore ? { record: noted } : await readAndJudge(services, noted, async () => group);
    const finished = await carryOut(services, unchanged(record), stored, noted.restore ? undefined : group.rules);
    const back = finished?.alerts.flatMap(({ changes }) => changes?.added ?? []) ?? [];
    return finished && answer(finished.stored.value, [...group.rules, ...back], finished.alerts);
  });
}
