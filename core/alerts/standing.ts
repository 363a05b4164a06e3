import type { Alert, GroupSummary } from './alert.js';

/** The incident has ended, and its traffic has not come back. */
export function isStillBlocked({ outcome, missing = [] }: Alert | GroupSummary): boolean {
  return outcome === 'resolved' && missing.length > 0;
}

/** A storm has an entry for each alert, so only the last one of an incident says how it stands. */
export function latestEntries(entries: readonly GroupSummary[]): GroupSummary[] {
  const named = entries.filter(({ incidentId }) => incidentId);
  return [...new Map(named.map((entry) => [`${entry.groupId} ${entry.incidentId}`, entry])).values()];
}

export function openEntries(entries: readonly GroupSummary[]): GroupSummary[] {
  return latestEntries(entries).filter(({ state }) => state !== 'closed');
}

export function endedBlocked(entries: readonly GroupSummary[]): GroupSummary[] {
  return latestEntries(entries).filter(isStillBlocked);
}

/** Whether the alert, or any that was folded into it, is of an incident that ended with its traffic blocked. */
export function leavesTrafficBlocked(alert: Alert): boolean {
  return isStillBlocked(alert) || endedBlocked(alert.digest?.groups ?? []).length > 0;
}

/** `Severity: info. State: closed (expired).` */
export function standing({ severity, state, ending, flapping }: Alert): string {
  const detail = ending ?? (flapping && 'flapping');
  return `Severity: ${severity}. State: ${state}${detail ? ` (${detail})` : ''}.`;
}

/** A sweep's usual digest only repeats what was told before: no incident opens or ends by it. */
export function isRecap({ digest, state }: Alert): boolean {
  return digest?.kind === 'sweep' && state === 'closed' && !digest.groups.some(({ outcome }) => outcome);
}

/** How many groups the entries are about. In a hub's digest, a whole install counts as one too. */
export function subjectCount(entries: readonly GroupSummary[]): number {
  return new Set(entries.map(({ account, region, groupId }) => groupId || `${account} ${region}`)).size;
}
