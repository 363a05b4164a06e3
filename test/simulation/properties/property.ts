import type { Truth } from '../truth.js';

/** One occasion on which a property could have failed, or would have been tested but for a stated exemption. */
export interface Trials {
  /** `complaint` is only called if the property does not hold. */
  check(name: string, holds: boolean, complaint: () => string): void;
  exempt(name: string): void;
}

export interface Property {
  /** Every name that it checks. A run in which one was never put to the test fails. */
  names: string[];
  examine(truth: Truth, trials: Trials): void;
}
