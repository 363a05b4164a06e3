import type { Facts, Pause } from '../decide/context.js';
import type { Group } from '../rules/group.js';
import type { Services } from '../services.js';
import { BREAKER, type Breaker, isOpen } from '../store/breaker.js';
import { read, type Stored } from '../store/objects.js';
import { PAUSES, pausesOf } from '../store/pauses.js';
import { SWEEP_STATE } from '../store/sweep-state.js';
import { reportUnreadable } from './unreadable.js';

// A shared object that cannot be read counts as its most careful value: paused, and the breaker open.

export async function readPauses(services: Services, groupId: string): Promise<Pause[]> {
  const stored = await read(services, PAUSES).catch((error) => reportUnreadable(services, error));
  return stored ? pausesOf(stored.value, groupId) : [{ from: 0, until: Number.POSITIVE_INFINITY }];
}

export interface SharedFacts extends Pick<Facts, 'pauses' | 'breakerOpen' | 'firstSweepDone'> {
  breaker?: Stored<Breaker>;
}

/** Needs nothing from EC2, so it can be read while the group is. */
export async function sharedFacts(services: Services, groupId: string, hasKnownGood: boolean): Promise<SharedFacts> {
  const unreadable = (error: unknown): Promise<undefined> => reportUnreadable(services, error);
  const [pauses, breaker, sweeps] = await Promise.all([
    readPauses(services, groupId),
    read(services, BREAKER).catch(unreadable),
    hasKnownGood ? undefined : read(services, SWEEP_STATE).catch(unreadable),
  ]);
  return {
    pauses,
    breaker,
    breakerOpen: !breaker || isOpen(breaker.value, groupId, services),
    firstSweepDone: !sweeps || sweeps.value.finishedAt !== undefined,
  };
}

export async function groupFacts(
  { ec2 }: Services,
  group: Group,
  needed: { inUse: boolean; dualStack: boolean },
): Promise<Pick<Facts, 'inUse' | 'dualStack'>> {
  const [inUse, vpcs] = await Promise.all([
    needed.inUse && ec2.isInUse(group.id),
    needed.dualStack ? ec2.dualStackVpcs() : undefined,
  ]);
  return { inUse, dualStack: vpcs?.has(group.vpcId ?? '') ?? false };
}
