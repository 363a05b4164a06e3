import type { Rule } from '../rules/rule.js';
import type { Caller } from '../trail/call.js';
import type { Entry } from './entry.js';

/** Some of a change's removed rules were added again. */
export interface Return {
  time: string;
  /** For how long they were gone. */
  seconds: number;
  /** Null when no event says. */
  caller: Caller | null;
  byGuardrail?: boolean;
  /** How many rules came back then. */
  rules: number;
}

/** An added rule that opened a sensitive port to the internet. */
export interface Exposure {
  rule: Rule;
  /** For how long it stood. Absent if it has not gone. */
  seconds?: number;
}

/** An entry of the ledger, with what later entries say about it. */
export interface Change extends Omit<Entry, 'kind' | 'alert'> {
  kind: Exclude<Entry['kind'], 'alert'>;
  /** Oldest first. */
  cameBack?: Return[];
  /** Where only some of the removed rules came back: the others. */
  stillGone?: Rule[];
  openToWorld?: Exposure[];
  /** What happened after this time was too much to read, so a rule may have come back or gone since. */
  followedUntil?: string;
}
