import type { Alert, Ending } from '../../alerts/alert.js';
import { ENDING_SENTENCES } from '../../alerts/ending-sentences.js';
import type { Incident } from '../../model/incident.js';
import { incidentsOf, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import { groupOf } from '../../model/record.js';
import { findingKey, isLoss } from '../../policy/finding.js';
import type { Policy } from '../../policy/policy.js';
import { policyFor } from '../../policy/policy.js';
import { without } from '../../rules/diff.js';
import { ruleKey, ruleKeys } from '../../rules/rule.js';
import type { Caller } from '../../trail/call.js';
import { blankAlert, orNothing } from '../blank-alert.js';
import type { Context } from '../context.js';
import type { Evidence } from '../evidence/evidence.js';
import { isLetGo, isSurelyIntended } from '../evidence/evidence.js';
import type { Observation } from '../observation.js';
import type { Plan } from '../plan.js';
import { asNamedBy, needingForce } from './force.js';
import type { Standing } from './standing.js';
import { expiresAt, isStillOpen, standingOf } from './standing.js';

interface Occasion {
  /** Ends an incident whatever is left of it. */
  endingOf?(incident: Incident): Ending | undefined;
  /** The incidents that have lost a rule that kept them open because it was accepted, and not because it came back. */
  accepted?: ReadonlySet<string>;
  /** An incident whose end another alert tells. */
  toldElsewhere?: string;
  caller?: Caller | null;
  snapshot?: string;
}

/** Ends the incidents that are over, each with a `resolved`. */
export function endIncidents(record: GroupRecord, context: Context, occasion: Occasion = {}): GroupRecord {
  if (record.incidents.length === 0) return record;
  const { now, settings } = context;
  const policy = policyFor(settings, groupOf(record), now);
  const reviewed = record.incidents.map((incident) => {
    const standing = standingOf(incident, record, policy);
    return {
      incident,
      standing,
      ending: occasion.endingOf?.(incident) ?? endingOf(incident, standing, policy, occasion, now),
    };
  });
  const resolved = reviewed.flatMap(({ incident, standing, ending }): Alert | [] => {
    if (!ending || incident.id === occasion.toldElsewhere) return [];
    const blocked = ending === 'deleted' ? [] : standing.blocked;
    return {
      ...blankAlert(context, 'resolved', '', record),
      incidentId: incident.id,
      ending,
      findings: incident.findings,
      caller: occasion.caller ?? null,
      snapshotBefore: incident.snapshotKnownGood,
      snapshotAfter: occasion.snapshot ?? null,
      missing: orNothing(rulesOf(blocked)),
      extra: ending === 'deleted' ? undefined : orNothing(standing.offending),
      needsForce: orNothing(
        needingForce(
          blocked.map((removal) => asNamedBy(incident.id, removal)),
          policy,
        ),
      ),
      notes: [
        blocked.length > 0 && ending === 'fixed' ? 'What is still wanted is allowed again.' : ENDING_SENTENCES[ending],
      ],
    };
  });
  const incidents = reviewed.flatMap(({ incident, standing, ending }) => {
    const [offending, standingKeys] = [ruleKeys(standing.offending), new Set(standing.findings.map(findingKey))];
    // An offence that has gone is news if it comes back. An incident that is only flapping keeps saying what it was about.
    const findings = incident.findings.filter(
      (finding) => isLoss(finding) || standingKeys.has(findingKey(finding)) || incident.flappingUntil,
    );
    return ending
      ? []
      : {
          ...incident,
          flappingUntil: (incident.flappingUntil ?? 0) > now ? incident.flappingUntil : undefined,
          findings,
          offending: incident.offending.filter(({ rule }) => offending.has(ruleKey(rule))),
        };
  });
  const open = new Set(incidents.map(({ id }) => id));
  // A rule whose traffic another one allows was called fixed. If that one goes too, it is news again.
  const covered = new Set(
    reviewed.flatMap(({ ending, standing: { missing, blocked } }) =>
      ending === 'fixed' ? without(rulesOf(missing), rulesOf(blocked)) : [],
    ),
  );
  const removals = record.removals.map((removal) => {
    if (incidentsOf(removal).every((id) => open.has(id))) return removal;
    const [incidentId, ...alsoIn] = incidentsOf(removal).filter((id) => open.has(id));
    if (incidentId) return { ...removal, incidentId, alsoIn: orNothing(alsoIn) };
    const untold = removal.keepsOpen && covered.has(removal.rule) && { told: undefined, calledFixed: true };
    return { ...removal, ...untold, incidentId: undefined, alsoIn: undefined, keepsOpen: undefined };
  });
  return { ...record, incidents, removals, outbox: [...record.outbox, ...resolved] };
}

function endingOf(
  incident: Incident,
  standing: Standing,
  policy: Policy,
  { accepted }: Occasion,
  now: number,
): Ending | undefined {
  if (!isStillOpen(incident, standing, now)) return accepted?.has(incident.id) ? 'accepted' : 'fixed';
  const isSwitchedOff =
    standing.findings.length > 0 && standing.findings.every(({ check }) => policy.checks[check].action === 'off');
  if (isSwitchedOff) return 'accepted';
  return now >= expiresAt(incident, policy) ? 'expired' : undefined;
}

/** The incidents of which a trusted caller has closed a rule, or of which an event has come that shows a rule's removal as intended. */
export function shownToBeIntended({ evidence }: Plan, { journal, context }: Observation): Set<string> {
  const isLateNews = (each: Evidence): boolean =>
    isSurelyIntended(each) && each.removal.noticedAt < context.now && !isLetGo(each, journal);
  const intended = evidence.filter((each) => each.removal.keepsOpen && (each.isClosedByTrusted || isLateNews(each)));
  return new Set(intended.flatMap(({ removal }) => incidentsOf(removal)));
}
