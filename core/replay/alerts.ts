import type { Alert } from '../alerts/alert.js';
import { alertEntry } from '../ledger/entries.js';
import { type Entry, timeOf } from '../ledger/entry.js';
import { isOfAnInstall } from '../own-roles.js';
import { policyFor } from '../policy/policy.js';
import type { Settings } from '../policy/settings.js';
import type { GroupInfo } from '../rules/group.js';

/** An alert of the guard in `mode: alert`, with the verdict that these settings would have given. */
export function underSettings(alert: Alert, group: GroupInfo, settings: Settings): Alert {
  const { wouldRestore = 'none', ...rest } = alert;
  if (policyFor(settings, group, Date.parse(alert.time)).mode === 'alert') return rest;
  const outcome = { all: 'restored', some: 'partly-restored', none: alert.outcome } as const;
  return { ...rest, outcome: outcome[wouldRestore], holds: alert.holds.filter((hold) => hold !== 'alert-mode') };
}

/** An install does not alert about its own writes, such as an operator's quarantine. */
export function withoutOwnWrites(alerts: readonly Alert[]): Alert[] {
  const news = new Set(alerts.filter((alert) => isNews(alert) && !(alert.caller && isOfAnInstall(alert.caller))));
  const incidents = new Set([...news].map(({ incidentId }) => incidentId));
  return alerts.filter((alert) => (isNews(alert) ? news.has(alert) : incidents.has(alert.incidentId)));
}

/** A whole restore closes its incident, so an ending that comes next is not sent. News of a later removal is. */
export function wouldBeSent<Told extends Pick<Alert, 'outcome' | 'state'> & { incidentId?: string }>(
  alerts: readonly Told[],
): Told[] {
  const latest = new Map<string | undefined, Alert['outcome']>();
  return alerts.flatMap((alert): Told[] => {
    const isClosed = latest.get(alert.incidentId) === 'restored';
    latest.set(alert.incidentId, alert.outcome);
    if (alert.outcome === 'restored') return [{ ...alert, state: 'closed' }];
    return alert.outcome === 'resolved' && isClosed ? [] : [alert];
  });
}

/** A group's calls and the alerts that they would have caused, as its ledger would have had them. */
export function withAlerts(calls: readonly Entry[], alerts: readonly Alert[]): Entry[] {
  const told = alerts.map((alert, position) => alertEntry(alert, `${alert.groupId}-${position}`));
  return [...calls, ...told].sort((a, b) => timeOf(a) - timeOf(b));
}

/** An alert's entry, with the alert's own fields beside the others. */
export type Told = Entry & NonNullable<Entry['alert']>;

export function alertsAmong(entries: readonly Entry[]): Told[] {
  return entries.flatMap((entry) => (entry.alert ? { ...entry, ...entry.alert } : []));
}

/** An ending repeats its incident's findings, and reports nothing new. */
export function isNews({ outcome }: Pick<Alert, 'outcome'>): boolean {
  return outcome !== 'resolved';
}
