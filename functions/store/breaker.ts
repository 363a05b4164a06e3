import * as z from 'zod/mini';
import type { Services } from '../services.js';
import { HOUR } from '../time.js';
import { type Slot, type Stored, update } from './objects.js';

const schema = z.object({ restores: z.array(z.object({ groupId: z.string(), at: z.number() })) });
export type Breaker = z.infer<typeof schema>;

export const BREAKER: Slot<Breaker> = { key: 'state/breaker.json', schema, initial: { restores: [] } };

export function lastHour({ restores }: Breaker, now: number): Breaker['restores'] {
  return restores.filter(({ at }) => at > now - HOUR);
}

/** It counts groups, so one that was restored within the hour has its place already. */
export function isOpen(breaker: Breaker, groupId: string, { settings, clock }: Services): boolean {
  const others = lastHour(breaker, clock.now()).filter((restore) => restore.groupId !== groupId);
  return others.length >= settings.maxRestoresPerHour;
}

/** Takes one of the hour's places with a conditional write, so that no two invocations get the last one. */
export async function reservePlace(services: Services, groupId: string, known?: Stored<Breaker>): Promise<boolean> {
  let reserved = false;
  const take = (breaker: Breaker): Breaker => {
    reserved = !isOpen(breaker, groupId, services);
    const now = services.clock.now();
    const others = lastHour(breaker, now).filter((restore) => restore.groupId !== groupId);
    return reserved ? { restores: [...others, { groupId, at: now }] } : breaker;
  };
  await update(services, BREAKER, take, known);
  return reserved;
}
