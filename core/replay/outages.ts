import { groupBy } from '../group-by.js';
import { type Entry, timeOf } from '../ledger/entry.js';
import { type Absence, follow } from '../ledger/follow.js';
import { type Rule, ruleKey, ruleKeys } from '../rules/rule.js';
import { SECOND, secondsCovered } from '../time.js';
import { alertsAmong, type Told } from './alerts.js';

// The one place that says how long traffic was really gone. The text, the JSON and the page all take it from here.

/** From the best to the worst. */
export const OUTAGE_ENDS = ['came-back', 'deleted', 'unknown', 'still-gone'] as const;
export type OutageEnd = (typeof OUTAGE_ENDS)[number];

/** A time for which one rule of an incident was gone. */
export interface Outage {
  incidentId: string;
  rule: Rule;
  from: number;
  until: number;
  end: OutageEnd;
  /** A whole restore would have put the rule back. */
  isRestored: boolean;
  /** As in the ledger's report: an owner's or a responder's removal, or an idle group, loses no traffic that anyone wants. */
  isWanted: boolean;
}

/** How far a group can be followed: to the end of the logs, or to the next time at which its rules become unknown. */
interface Horizon {
  end: number;
  unknownFrom: readonly number[];
}

/** `entries` are one group's, with its alerts. */
export function outagesIn(entries: readonly Entry[], horizon: Horizon): Outage[] {
  const incidents = groupBy(alertsAmong(entries), ({ incidentId = '' }) => incidentId);
  if (incidents.size === 0) return [];
  const absences = groupBy(follow(entries, () => false).absences, ({ incidentId }) => incidentId);
  return [...incidents].flatMap(([incidentId, alerts]) => {
    const last = alerts.at(-1) as Told;
    const fixedAt = last.ending === 'fixed' ? timeOf(last) : Infinity;
    const naming = alerts.map((alert) => ({ at: timeOf(alert), outcome: alert.outcome, keys: ruleKeys(alert.lost) }));
    const isWanted = alerts.some(
      ({ state, outcome, holds }) =>
        (state === 'open' || outcome === 'restored' || outcome === 'partly-restored') && !holds.includes('not-in-use'),
    );
    const gone = [...(absences.get(incidentId) ?? []), ...untoldRepeats(absences.get(undefined) ?? [], alerts)];
    return gone.map((absence): Outage => {
      const [from, key] = [timeOf(absence.removal), ruleKey(absence.rule)];
      const ended = endOfAbsence(absence, fixedAt, horizon);
      const told = naming.find(({ at, keys }) => at >= from && at < ended.until + SECOND && keys.has(key));
      return { incidentId, rule: absence.rule, from, ...ended, isRestored: told?.outcome === 'restored', isWanted };
    });
  });
}

/** Of one group's outages. Where they overlap, the time counts once. Time before `since` does not count. */
export function secondsLost(outages: readonly Outage[], since?: number): number {
  return secondsCovered(
    outages.toSorted((a, b) => a.from - b.from),
    since,
  );
}

/** The part of that time in which every rule that was gone would have been put back. */
export function secondsRestored(outages: readonly Outage[], since?: number): number {
  const others = outages.filter(({ isRestored }) => !isRestored);
  return secondsLost(outages, since) - secondsLost(others, since);
}

/** A flapping incident does not tell each time that its rules go again. */
function untoldRepeats(untold: readonly Absence[], alerts: readonly Told[]): Absence[] {
  const [first, last] = [alerts[0], alerts.at(-1)] as [Told, Told];
  const [opened, closed] = [timeOf(first), last.state === 'open' ? Infinity : timeOf(last)];
  if (opened === closed) return [];
  const lost = ruleKeys(alerts.flatMap((alert) => alert.lost));
  return untold.filter(({ rule, removal, until }) => {
    if (!lost.has(ruleKey(rule))) return false;
    const from = timeOf(removal);
    return from > opened && from < closed && until !== from;
  });
}

/** Where another rule came to allow the traffic, `fixedAt` is all that says when. An incident that expires ends nothing. */
function endOfAbsence(
  { removal, until = Infinity, hasComeBack }: Absence,
  fixedAt: number,
  { end, unknownFrom }: Horizon,
): Pick<Outage, 'until' | 'end'> {
  if (hasComeBack || fixedAt < until) return { until: Math.min(until, fixedAt), end: 'came-back' };
  const unknownAt = Math.min(...unknownFrom.filter((at) => at >= timeOf(removal)));
  if (unknownAt < until) return { until: unknownAt, end: 'unknown' };
  return until < Infinity ? { until, end: 'deleted' } : { until: end, end: 'still-gone' };
}
