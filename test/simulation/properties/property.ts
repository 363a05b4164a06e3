import type { Truth } from '../truth.js';

/** One occasion on which a property could have failed, or would have been tested but for a waiver. */
export interface Trials {
  /** `complaint` is only called if the property does not hold. What comes before its colon is the kind of failure. */
  check(name: string, holds: boolean, complaint: () => string): void;
  waive(name: string, waiver: string): void;
}

/** Each waiver's cap: the percentage of a property's occasions that it may take. */
type Caps = Record<string, number>;

export interface Property {
  /** Every name that it checks. A run fails if one was never put to the test, or if a waiver is over its cap. */
  waivers: Record<string, Caps>;
  examine(truth: Truth, trials: Trials): void;
}

export function firstThatApplies(reasons: Record<string, boolean>): string | undefined {
  return Object.keys(reasons).find((name) => reasons[name]);
}
