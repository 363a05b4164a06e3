import type { Alert, Ending } from '../alerts/alert.js';
import { groupBy } from '../group-by.js';
import { alertEntry } from '../ledger/entries.js';
import { type Entry, timeOf } from '../ledger/entry.js';
import { type Absence, follow } from '../ledger/follow.js';
import type { CheckId } from '../policy/finding.js';
import { type HoldId, inListOrder } from '../policy/hold-reasons.js';
import { policyFor } from '../policy/policy.js';
import type { Settings } from '../policy/settings.js';
import { type Severity, worstOf } from '../policy/severity.js';
import { distinct } from '../rules/diff.js';
import type { GroupInfo } from '../rules/group.js';
import type { Rule } from '../rules/rule.js';
import { isoTime, SECOND } from '../time.js';
import type { Caller } from '../trail/call.js';

export interface PastIncident {
  incidentId: string;
  groupId: string;
  groupName?: string;
  /** When its first alert would have been sent. */
  time: string;
  checks: CheckId[];
  result: 'restore' | 'alert';
  /** With `restore`: some of its rules would have stayed out. */
  partly?: boolean;
  holds: HoldId[];
  /** As it would have been alerted without a restore. */
  severity: Severity;
  caller: Caller | null;
  why: string;
  /** The rules that it names as lost, and when the first of them went. */
  lost: Rule[];
  lostAt?: string;
  /** How long their traffic was really gone. Absent if it did not come back. */
  outageSeconds?: number;
  /** How it would have ended without a restore. Absent if it needed no answer, or `isOpen`. */
  ending?: Ending;
  isOpen: boolean;
  /** How many messages it would have caused. */
  alerts: number;
}

/** An alert of the guard in `mode: alert`, with the verdict that these settings would have given. */
export function underSettings(alert: Alert, group: GroupInfo, settings: Settings): Alert {
  const { wouldRestore = 'none', ...rest } = alert;
  if (policyFor(settings, group, Date.parse(alert.time)).mode === 'alert') return rest;
  const outcome = { all: 'restored', some: 'partly-restored', none: alert.outcome } as const;
  return { ...rest, outcome: outcome[wouldRestore], holds: alert.holds.filter((hold) => hold !== 'alert-mode') };
}

/** A group's calls and the alerts that they would have caused, as its ledger would have had them. */
export function withAlerts(calls: readonly Entry[], alerts: readonly Alert[]): Entry[] {
  const told = alerts.map((alert, position) => alertEntry(alert, `${alert.groupId}-${position}`));
  return [...calls, ...told].sort((a, b) => timeOf(a) - timeOf(b));
}

/** `entries` are one group's, with its alerts. */
export function incidentsIn(entries: readonly Entry[]): PastIncident[] {
  const told = entries.flatMap((entry) => (entry.alert ? { ...entry, ...entry.alert } : []));
  if (told.length === 0) return [];
  const absences = groupBy(follow(entries, () => false).absences, ({ incidentId }) => incidentId);
  return [...groupBy(told, ({ incidentId = '' }) => incidentId)].map(([incidentId, alerts]): PastIncident => {
    const [first, last] = [alerts[0], alerts.at(-1)] as [(typeof told)[number], (typeof told)[number]];
    const restoredAt = alerts.findIndex(({ outcome }) => outcome === 'restored');
    const isPartly = restoredAt < 0 && alerts.some(({ outcome }) => outcome === 'partly-restored');
    const gone = absences.get(incidentId) ?? [];
    return {
      incidentId,
      groupId: first.groupId ?? '',
      groupName: first.groupName || undefined,
      time: first.time,
      checks: [...new Set(alerts.flatMap(({ checks }) => checks))],
      result: restoredAt >= 0 || isPartly ? 'restore' : 'alert',
      partly: isPartly || undefined,
      holds: inListOrder((alerts[restoredAt] ? [alerts[restoredAt]] : alerts).flatMap(({ holds }) => holds)),
      severity: worstOf(alerts.map(({ severity }) => severity)),
      caller: first.caller,
      why: (alerts[restoredAt] ?? first).why ?? '',
      lost: distinct(alerts.flatMap(({ lost }) => lost)),
      ...outageOf(gone, last.ending === 'fixed' ? timeOf(last) : Infinity),
      ending: last.ending,
      isOpen: last.state === 'open',
      // A whole restore is the last word.
      alerts: restoredAt >= 0 ? restoredAt + 1 : alerts.length,
    };
  });
}

/** Where another rule came to allow the traffic, the incident's end is all that says when. */
function outageOf(gone: readonly Absence[], fixedAt: number): Pick<PastIncident, 'lostAt' | 'outageSeconds'> {
  const from = gone[0] && timeOf(gone[0].removal);
  if (from === undefined) return {};
  const backAt = gone.reduce((latest, each) => Math.max(latest, (each.hasComeBack && each.until) || Infinity), 0);
  const until = Math.min(backAt, fixedAt);
  return { lostAt: isoTime(from), outageSeconds: until < Infinity ? Math.round((until - from) / SECOND) : undefined };
}
