import type { Ending } from '../alerts/alert.js';
import { groupBy } from '../group-by.js';
import type { CheckId } from '../policy/finding.js';
import { type HoldId, inListOrder } from '../policy/hold-reasons.js';
import { type Severity, worstOf } from '../policy/severity.js';
import { distinct } from '../rules/diff.js';
import type { Rule } from '../rules/rule.js';
import { isoTime } from '../time.js';
import type { Caller } from '../trail/call.js';
import { isNews, type Told, wouldBeSent } from './alerts.js';
import { OUTAGE_ENDS, type Outage, type OutageEnd, secondsLost, secondsRestored } from './outages.js';

/** What the guardrail would have made of something, and who caused it. */
export interface Verdict {
  /** When its first alert would have been sent. */
  time: string;
  checks: CheckId[];
  result: 'restore' | 'alert';
  /** With `restore`: some of its rules would have stayed out. */
  partly?: boolean;
  holds: HoldId[];
  caller: Caller | null;
  why: string;
}

export interface PastIncident extends Verdict {
  incidentId: string;
  groupId: string;
  groupName?: string;
  /** As it would have been alerted without a restore. */
  severity: Severity;
  /** Each of its alerts but the ending, if it has more than one. */
  parts?: Verdict[];
  /** The rules that it names as lost, and when the first of them went. */
  lost: Rule[];
  lostAt?: string;
  /** How long any of them was really gone. Absent if one did not come back. */
  outageSeconds?: number;
  outageEnd?: OutageEnd;
  /** The same time, whatever its end, if it counts as lost traffic. */
  lostSeconds?: number;
  /** The part of `lostSeconds` in which every rule that was gone would have been put back. */
  restoredSeconds?: number;
  /** How it would have ended without a restore. Absent if it needed no answer, or `isOpen`. */
  ending?: Ending;
  isOpen: boolean;
  /** How many alerts it would have caused. In a storm, some share a digest. */
  alerts: number;
}

/** `told` and `outages` are one group's. */
export function incidentsIn(told: readonly Told[], outages: readonly Outage[]): PastIncident[] {
  const outagesOf = groupBy(outages, ({ incidentId }) => incidentId);
  return [...groupBy(told, ({ incidentId = '' }) => incidentId)].map(([incidentId, alerts]): PastIncident => {
    const [first, last] = [alerts[0], alerts.at(-1)] as [Told, Told];
    const news = alerts.filter(isNews);
    return {
      incidentId,
      groupId: first.groupId ?? '',
      groupName: first.groupName || undefined,
      ...verdictOf(alerts),
      severity: worstOf(alerts.map(({ severity }) => severity)),
      parts: news.length > 1 ? news.map((alert) => verdictOf([alert])) : undefined,
      lost: distinct(alerts.flatMap(({ lost }) => lost)),
      ...outageOf(outagesOf.get(incidentId) ?? []),
      ending: last.ending,
      isOpen: last.state === 'open',
      alerts: wouldBeSent(alerts).length,
    };
  });
}

/** A whole restore settles what was held before it, and says nothing about what goes after it. */
function verdictOf(alerts: readonly Told[]): Verdict {
  const first = alerts[0] as Told;
  const restoredAt = alerts.findIndex(({ outcome }) => outcome === 'restored');
  const standing = alerts.slice(Math.max(restoredAt, 0));
  const restores = restoredAt >= 0 || alerts.some(({ outcome }) => outcome === 'partly-restored');
  const leavesOut = standing.some((alert) => isNews(alert) && alert.outcome !== 'restored');
  return {
    time: first.time,
    checks: [...new Set(alerts.flatMap(({ checks }) => checks))],
    result: restores ? 'restore' : 'alert',
    partly: (restores && leavesOut) || undefined,
    holds: inListOrder(standing.flatMap(({ holds }) => holds)),
    caller: first.caller,
    why: standing[0]?.why ?? '',
  };
}

function outageOf(outages: readonly Outage[]): Partial<PastIncident> {
  if (outages.length === 0) return {};
  const outageEnd = OUTAGE_ENDS.findLast((wanted) => outages.some(({ end }) => end === wanted));
  const seconds = secondsLost(outages);
  return {
    lostAt: isoTime(outages.reduce((earliest, { from }) => Math.min(earliest, from), Infinity)),
    outageSeconds: outageEnd === 'came-back' ? seconds : undefined,
    outageEnd,
    ...(outages[0]?.isWanted && { lostSeconds: seconds, restoredSeconds: secondsRestored(outages) }),
  };
}
