import type { Ending, Outcome } from '../alerts/alert.js';
import type { CheckId } from '../policy/finding.js';
import type { HoldId } from '../policy/hold-reasons.js';
import type { Severity } from '../policy/severity.js';
import type { Rule } from '../rules/rule.js';
import type { Caller } from '../trail/call.js';
import type { Change } from './change.js';

// What `report` writes. Times are ISO 8601.

/** A stretch of time for which rules were gone. It may have begun before the report's period. */
export interface Gap {
  from: string;
  /** The end of the period, if `isOpen`. */
  until: string;
  /** The rules were still gone when the period ended. */
  isOpen?: boolean;
  /** The rules were still gone at `until`, when their incident ended in this way. */
  cutBy?: 'accepted' | 'expired';
  rules: Rule[];
  /** The incident that names them as lost. Without one, they came back before anything was alerted, as in a healthy deploy. */
  incidentId?: string;
}

export interface ReportedIncident {
  incidentId: string;
  /** Of its first alert. */
  time: string;
  /** `restored` or `partly-restored` if any of its alerts was, and otherwise that of the first. */
  outcome: Outcome;
  /** The worst of its alerts'. */
  severity: Severity;
  checks: CheckId[];
  holds: HoldId[];
  caller: Caller | null;
  why?: string;
  /** Under `mode: alert`: how much of it `mode: restore` would have put right. */
  wouldRestore?: 'all' | 'some' | 'none';
  /** It was still open when the period ended. */
  isOpen: boolean;
  endedAt?: string;
  ending?: Ending;
  /** How long its traffic was blocked within the period. */
  lostSeconds: number;
}

export interface Timeline {
  /** Null for what concerns every group, such as a deploy of new settings, and for calls that name none. */
  groupId: string | null;
  groupName?: string;
  /** Each list is oldest first. */
  changes: Change[];
  incidents: ReportedIncident[];
  gaps: Gap[];
  /** How long the group lacked any rule that an incident names, within the period. */
  lostSeconds: number;
}

export interface Totals {
  /** Successful calls, and changes that no event explains. */
  changes: number;
  failedCalls: number;
  incidents: number;
  /** By the guardrail itself, and at an operator's request. */
  restores: { automatic: number; byOperator: number };
  /** The sum of the groups'. */
  lostSeconds: number;
  /** Only if an incident was held by `mode: alert`: of how many `mode: restore` would have put right all, some or nothing. */
  trial?: {
    all: number;
    some: number;
    none: number;
    /** The lost traffic of those under `all`. */
    lostSeconds: number;
  };
}

export interface Report {
  account: string;
  region: string;
  since: string;
  until: string;
  totals: Totals;
  /** Sentences about what the report cannot show, such as an unreadable day. */
  warnings: string[];
  /** Those with the most lost traffic first, then those with incidents, then by name. */
  groups: Timeline[];
}
