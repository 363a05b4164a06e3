import { beginQuarantine, endQuarantine } from '../../core/decide/operator/quarantine.js';
import { standingQuarantine } from '../../core/model/record.js';
import type { RequestFor } from '../../core/payloads/request.js';
import type { Finished } from '../act/finish-work.js';
import type { Services } from '../services.js';
import type { Quarantined, Released } from './answers.js';
import { changeGroup } from './group-access.js';
import { resultOf } from './restore.js';

export function quarantine(
  services: Services,
  { groupId, reason, operator: by, keepRules = false }: RequestFor<'quarantine'>,
): Promise<Quarantined> {
  return changeGroup(services, groupId, async (observation) => {
    const decision = beginQuarantine(observation, { reason, by }, keepRules);
    const about = {
      groupId,
      groupName: observation.group.name,
      snapshotBefore: decision.record.quarantine?.snapshotBefore ?? '',
    };
    const answer = (finished?: Finished): Quarantined => {
      if (!decision.record.restore) return { outcome: 'quarantined', ...about };
      const { outcome, changes, message } = resultOf(decision, finished);
      return {
        outcome: outcome === 'restored' ? 'quarantined' : outcome === 'pending' ? outcome : 'failed',
        ...about,
        changes,
        message,
      };
    };
    return { decision, answer };
  });
}

export function release(
  services: Services,
  { groupId, reason, operator: by }: RequestFor<'release'>,
): Promise<Released> {
  return changeGroup(services, groupId, async (observation) => {
    const standing = standingQuarantine(observation.record);
    const about = { groupId, groupName: observation.group.name, snapshotBefore: standing?.snapshotBefore };
    return {
      decision: standing && endQuarantine(observation, standing, { reason, by }),
      answer: (): Released => ({ outcome: standing ? 'released' : 'no-change', ...about }),
    };
  });
}
