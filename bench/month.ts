import type { Account } from '../sandbox/account.js';
import type { Group } from '../sandbox/group.js';
import { DAYS, SWEEPS } from './bill.js';
import { FULL_GROUP, failReplace, requireRules, rulesOf, scheduledSweep } from './region.js';

const FAILING_SHARE = 0.01;

/** Plays once, from cold, each thing that a month holds, and then tells `charge` how often the month holds it. */
export async function playMonth(
  account: Account,
  groups: Group[],
  changes: number,
  charge: (times: number) => void,
): Promise<void> {
  const [changed, broken] = groups as [Group, Group];
  const measure = async (times: number, act: () => Promise<unknown>): Promise<void> => {
    if (times === 0) return;
    account.coolDown();
    await act();
    await account.settle();
    charge(times);
  };
  // Each event in an invocation of its own, as when they come seconds apart.
  let arrived = 0;
  account.events.delays = () => [arrived++ % 2];

  const oneSwapped = rulesOf(0, FULL_GROUP + 1).slice(1);
  await measure(changes * (1 - FAILING_SHARE), () => account.terraform.replace(changed, oneSwapped));
  // The first of these sweeps has a changed record to take in, and the second has none.
  await measure(Math.min(changes, SWEEPS - DAYS), () => scheduledSweep(account));
  await measure(Math.max(0, SWEEPS - DAYS - changes), () => scheduledSweep(account));
  await measure(changes * FAILING_SHARE, () => failReplace(account, broken));
  requireRules(broken, FULL_GROUP);
  await account.advance(24 * 3600);
  await measure(DAYS, () => scheduledSweep(account));
}
