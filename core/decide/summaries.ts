import type { GroupSummary, Skipped } from '../alerts/alert.js';
import { rulesOf } from '../model/known-rules.js';
import type { GroupRecord } from '../model/record.js';
import { groupOf, standingQuarantine } from '../model/record.js';
import type { IndexEntry } from '../model/record-index.js';
import { inListOrder } from '../policy/hold-reasons.js';
import type { Policy } from '../policy/policy.js';
import { policyFor } from '../policy/policy.js';
import type { Settings } from '../policy/settings.js';
import { worstOf } from '../policy/severity.js';
import { fingerprint, outlineFingerprint } from '../rules/fingerprint.js';
import type { Rule } from '../rules/rule.js';
import { coveredBy } from '../rules/traffic.js';
import { isoTime } from '../time.js';
import type { Context } from './context.js';
import type { Outlook } from './forecast.js';
import { asNamedBy, needingForce } from './incidents/force.js';
import { expiresAt, standingOf } from './incidents/standing.js';

// A record in short: for the index, and for `status` and digests.

export type OpenIncident = GroupSummary & { since: string };

export function entryOf({ value: record, etag = '' }: { value: GroupRecord; etag?: string }): IndexEntry {
  const { present, seen, incidents, watch, lastEventAt } = record;
  const fingerprints = present && { outline: outlineFingerprint(seen), detail: fingerprint(seen) };
  const goneAt = watch.absence?.state === 'gone' ? watch.absence.since : undefined;
  const flapping = incidents.flatMap(({ flappingUntil }) => flappingUntil ?? []);
  return {
    etag,
    ...fingerprints,
    open: incidents.length > 0 || undefined,
    openSince:
      incidents.length > 0 ? Math.min(...incidents.map(({ since, renewedAt = since }) => renewedAt)) : undefined,
    flappingUntil: flapping.length > 0 ? Math.min(...flapping) : undefined,
    quarantined: !!standingQuarantine(record) || undefined,
    dueAt: watch.dueAt,
    goneAt,
    lastEventAt,
  };
}

/** An incident may have ended by time alone. That is too far off for a reminder, so the sweep sees to it. */
export function mayHaveEnded(entry: IndexEntry, { settings, now }: Context): boolean {
  return endsByTimeAt(entry, settings) <= now;
}

/** Infinite for a group without an open incident. */
export function endsByTimeAt({ openSince, flappingUntil = Infinity }: IndexEntry, settings: Settings): number {
  return Math.min(flappingUntil, openSince === undefined ? Infinity : expiresAt({ since: openSince }, settings));
}

export function incidentSummaries(
  record: GroupRecord,
  { settings, now }: Pick<Context, 'settings' | 'now'>,
): OpenIncident[] {
  const policy = policyFor(settings, groupOf(record), now);
  return record.incidents
    .toSorted((a, b) => a.since - b.since)
    .map((incident) => {
      const { findings, severities } = standingOf(incident, record, policy);
      return {
        groupId: record.groupId,
        groupName: record.group?.name,
        incidentId: incident.id,
        state: 'open',
        severity: severities.length > 0 ? worstOf(severities) : incident.severity,
        findings: findings.length > 0 ? findings : incident.findings,
        holds: incident.holds,
        snapshotKnownGood: incident.snapshotKnownGood,
        since: isoTime(incident.since),
      };
    });
}

/** What a fresh read shows, and no alert has named yet. A trusted caller's change needs no answer. */
export function unreported({ record, news }: Outlook, now: number): OpenIncident[] {
  const { findings, verdicts } = news;
  if (findings.length === 0 || (verdicts.length > 0 && verdicts.every(({ gone }) => gone?.isClosedByTrusted)))
    return [];
  const holds = inListOrder(verdicts.flatMap((verdict) => verdict.holds));
  return [
    { groupId: record.groupId, groupName: record.group?.name, state: 'open', findings, holds, since: isoTime(now) },
  ];
}

/** The rules that a person was told of and that are still out, whether or not their incident is open. */
export function stillOut(
  { present, removals }: GroupRecord,
  policy: Policy,
): { missing: Rule[]; needsForce: Skipped[] } {
  const isAllowed = coveredBy(rulesOf(present));
  const out = removals.filter(({ rule, told }) => told && !isAllowed(rule));
  return {
    missing: rulesOf(out),
    needsForce: needingForce(
      out.map((removal) => asNamedBy(removal.incidentId ?? '', removal)),
      policy,
    ),
  };
}
