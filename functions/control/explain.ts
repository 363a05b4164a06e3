import { stillOut } from '../../core/decide/summaries.js';
import { judgementsSoFar } from '../../core/decide/tell/reasons.js';
import { standingQuarantine } from '../../core/model/record.js';
import type { RequestFor } from '../../core/payloads/request.js';
import { BadRequest } from '../../core/payloads/request.js';
import { matchedOverrides, policyFor } from '../../core/policy/policy.js';
import type { Services } from '../services.js';
import { readRecord } from '../store/records.js';
import type { Explanation } from './answers.js';

/** It works for a deleted group too, for as long as its record is kept. */
export async function explain(services: Services, { groupId }: RequestFor<'explain'>): Promise<Explanation> {
  const [{ value: record }, live] = await Promise.all([readRecord(services, groupId), services.ec2.group(groupId)]);
  const group = live ?? record.group;
  if (!group)
    throw new BadRequest(`groupId: there is no group ${groupId} in ${services.region}, and no record of one.`);
  const now = services.clock.now();
  const policy = policyFor(services.settings, group, now);
  const { mode, ignore, checks, restoreAfterDeploys, trustedCallers } = policy;
  const { settleSeconds, deploySettleSeconds, probationSeconds, incidentDays } = policy;
  return {
    groupId,
    groupName: group.name,
    open: record.incidents.map(({ id }) => id),
    quarantined: !!standingQuarantine(record),
    ...stillOut(record, policy),
    decisions: judgementsSoFar(record, now).toReversed(),
    policy: {
      ...{ mode, ignore, checks, restoreAfterDeploys, trustedCallers },
      ...{ settleSeconds, deploySettleSeconds, probationSeconds, incidentDays },
      overrides: matchedOverrides(services.settings, group, now),
    },
  };
}
