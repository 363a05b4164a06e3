import type { Incident } from '../../model/incident.js';
import { byRule, incidentsOf, type Removal, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import type { CheckId, Finding } from '../../policy/finding.js';
import { isLoss } from '../../policy/finding.js';
import type { Policy } from '../../policy/policy.js';
import type { CheckOptions, Settings } from '../../policy/settings.js';
import type { Severity } from '../../policy/severity.js';
import { among, without } from '../../rules/diff.js';
import type { Rule } from '../../rules/rule.js';
import { ruleKey, ruleKeys } from '../../rules/rule.js';
import { coveredBy } from '../../rules/traffic.js';
import { DAY } from '../../time.js';
import { standsIn } from '../checks/offences.js';

// Step 7: what is left of an incident, laid beside the rules that the group has.

export interface Standing {
  /** Its removed rules that are not back. Some may be covered by other rules, or no longer wanted. */
  missing: Removal[];
  /** Those of them whose traffic is blocked. */
  blocked: Removal[];
  offending: Rule[];
  /** Its findings that are still true, each with the rules that it is still true of. */
  findings: Finding[];
  /** How severe the things are that keep it open. Empty if nothing does. */
  severities: Severity[];
}

export function standingOf(incident: Incident, record: GroupRecord, { checks }: Policy): Standing {
  const live = rulesOf(record.present);
  const [isAllowed, stands] = [coveredBy(live), standsIn(live)];
  const missing = record.removals.filter((removal) => incidentsOf(removal).includes(incident.id));
  const blocked = missing.filter(({ rule }) => !isAllowed(rule));
  const isBlocked = byRule(blocked);
  const offences = incident.findings.filter((finding) => !isLoss(finding) && stands(finding));
  const losses = incident.findings
    .filter(isLoss)
    .map((finding) => ({ ...finding, rules: finding.rules.filter(isBlocked) }));
  return {
    missing,
    blocked,
    offending: among(
      live,
      among(
        rulesOf(incident.offending),
        offences.flatMap(({ rules }) => rules),
      ),
    ),
    findings: [...losses.filter(({ rules }) => rules.length > 0), ...offences],
    severities: [
      ...new Set([
        ...blocked.flatMap(({ keepsOpen }) => keepsOpen ?? []),
        ...offences.map(({ check }) => offenceSeverity(check, checks)),
      ]),
    ],
  };
}

export function isStillOpen({ flappingUntil = 0 }: Incident, { severities }: Standing, now: number): boolean {
  return severities.length > 0 || flappingUntil > now;
}

export function offenceSeverity(check: CheckId, checks: CheckOptions): Severity {
  return (
    checks[check].severity ?? (check === 'open-to-world' || check === 'quarantine-broken' ? 'critical' : 'warning')
  );
}

export function expiresAt(
  { since, renewedAt = since }: Pick<Incident, 'since' | 'renewedAt'>,
  { incidentDays }: Settings,
): number {
  return renewedAt + incidentDays * DAY;
}

/** Gives a test of whether a rule went when one of these offending rules came, or since, and only they allow its traffic. */
export function onlyCoveredBy(
  offending: readonly Rule[],
  { present = [] }: GroupRecord,
): (removal: Removal) => boolean {
  if (offending.length === 0) return () => false;
  const keys = ruleKeys(offending);
  const since = Math.min(...present.filter(({ rule }) => keys.has(ruleKey(rule))).map((each) => each.since));
  const [byAll, byOthers] = [coveredBy(rulesOf(present)), coveredBy(without(rulesOf(present), offending))];
  return ({ rule, leavesAt, excused }) => leavesAt >= since && !excused && byAll(rule) && !byOthers(rule);
}
