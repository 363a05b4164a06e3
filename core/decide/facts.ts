import type { Breaker } from '../model/breaker.js';
import type { Pause, PauseList } from '../model/pauses.js';
import type { SweepState } from '../model/sweep-state.js';
import type { PrefixLists } from '../policy/checks/open-to-world.js';
import { isOpen } from './breaker.js';
import type { Context } from './context.js';
import { pausesOf } from './pauses.js';

/** What the stored objects that all groups share say about one group. */
export interface SharedFacts {
  /** This group's pauses, those that ended within a day included. Undefined if the list cannot be read. */
  pauses: Pause[] | undefined;
  breaker: 'closed' | 'open' | 'unreadable';
  firstSweepDone: boolean;
}

/** What a decision cannot tell from the group and its record. */
export interface Facts extends SharedFacts {
  lookups: Lookups;
}

/** What EC2 has answered so far. */
export interface Answered {
  inUse?: boolean;
  vpcRanges?: readonly string[];
  prefixLists: ReadonlyMap<string, readonly string[] | 'unreadable'>;
}

/**
 * The facts that each cost a call to EC2. A question that has no answer yet is noted and gets a stand-in. The caller
 * then fetches what was asked and decides again, so nothing is fetched that the decision does not depend on.
 */
export class Lookups {
  readonly asked = { inUse: false, vpcRanges: false, prefixLists: new Set<string>() };

  constructor(private readonly answered: Answered) {}

  get isComplete(): boolean {
    return !this.asked.inUse && !this.asked.vpcRanges && this.asked.prefixLists.size === 0;
  }

  readonly inUse = (): boolean => {
    this.asked.inUse ||= this.answered.inUse === undefined;
    return this.answered.inUse ?? true;
  };

  readonly vpcRanges = (): readonly string[] => {
    this.asked.vpcRanges ||= !this.answered.vpcRanges;
    return this.answered.vpcRanges ?? [];
  };

  readonly prefixLists: PrefixLists = {
    get: (id) => {
      if (!this.answered.prefixLists.has(id)) this.asked.prefixLists.add(id);
      return this.answered.prefixLists.get(id);
    },
  };
}

/** Each object is undefined if it cannot be read. */
export function sharedFactsOf(
  { pauses, breaker, sweeps }: { pauses?: PauseList; breaker?: Breaker; sweeps?: SweepState },
  groupId: string,
  context: Context,
): SharedFacts {
  return {
    pauses: pauses && pausesOf(pauses, groupId),
    breaker: !breaker ? 'unreadable' : isOpen(breaker, groupId, context) ? 'open' : 'closed',
    firstSweepDone: !sweeps || sweeps.finishedAt !== undefined,
  };
}
