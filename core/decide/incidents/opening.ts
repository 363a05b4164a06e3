import type { Incident } from '../../model/incident.js';
import { byRule, incidentsOf, type Removal, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import type { Finding } from '../../policy/finding.js';
import { findingKey, isGraver, isLoss } from '../../policy/finding.js';
import { inListOrder } from '../../policy/hold-reasons.js';
import type { Severity } from '../../policy/severity.js';
import { distinct, without } from '../../rules/diff.js';
import { isAllowAllEgress, ruleKey, ruleKeys } from '../../rules/rule.js';
import { SECOND } from '../../time.js';
import { sessionOf } from '../../trail/call.js';
import type { Touch } from '../../trail/journal.js';
import { orNothing } from '../blank-alert.js';
import type { Offence } from '../checks/offences.js';
import type { Evidence } from '../evidence/evidence.js';
import { isLetGo } from '../evidence/evidence.js';
import type { Facts } from '../facts.js';
import type { Observation } from '../observation.js';
import type { Verdict } from '../plan.js';
import { onlyCoveredBy } from './standing.js';

/** What one judgement has to tell. */
export interface Untold {
  findings: Finding[];
  /** On every rule that those findings name, whether it is news or not. */
  verdicts: Verdict[];
  /** The rules that a failed replace among them did not ask for again. */
  dropped: Evidence[];
  offences: Offence[];
}

/** Beyond this many open incidents in a group, further news joins the latest. */
const MOST_INCIDENTS = 10;

/**
 * The open incident that this news is more of: one that has one of its rules or offences already. A rule that an earlier
 * change removed stays with that change's incident.
 */
export function continuedIncident({ incidents }: GroupRecord, { verdicts, offences }: Untold): Incident | undefined {
  const own = verdicts.filter(({ holds }) => !holds.includes('earlier-change'));
  const ids = new Set([
    ...(own.length > 0 ? own : verdicts).map(({ gone }) => gone?.removal.incidentId),
    ...offences.map(({ incident }) => incident?.id),
  ]);
  const isOneTooMany = verdicts.length > 0 && incidents.length >= MOST_INCIDENTS;
  return incidents.find(({ id }) => ids.has(id)) ?? (isOneTooMany ? incidents.at(-1) : undefined);
}

/** Enters the news in this incident. Whether anything keeps the incident open is seen afterwards. */
export function withNews(
  record: GroupRecord,
  incident: Incident,
  news: Untold,
  observation: Observation,
  facts: Facts,
): GroupRecord {
  const losses = news.verdicts.filter(({ ground }) => isLoss({ check: ground }));
  const [lossOn, verdictOn, isDropped] = [byRule(losses), byRule(news.verdicts), byRule(news.dropped)];
  // A trusted caller's change needs no answer.
  const offences = news.offences.filter(({ add, revoke, incident: open }) => {
    const isTrustedChange = [...rulesOf(add), ...revoke].every((rule) =>
      verdictOn(rule)?.holds.includes('trusted-caller'),
    );
    return (open?.id ?? incident.id) === incident.id && !(isTrustedChange && add.length + revoke.length > 0);
  });
  const revoked = distinct(offences.flatMap(({ revoke }) => revoke));
  const isOnlyCoveredByOffender = onlyCoveredBy(revoked, record);
  const keepsOpen = whatKeepsOpen(losses, observation, facts);

  const removals = record.removals.map((removal): Removal => {
    const { rule } = removal;
    const loss = lossOn(rule);
    // Revoking the offender will block this rule's traffic, so the alert names it, whichever incident has it already.
    const isAtStake = isOnlyCoveredByOffender(removal);
    if (!verdictOn(rule) && !isDropped(rule) && !isAtStake) return removal;
    const ground = isDropped(rule) ? 'failed-replace' : loss?.ground;
    const told = isGraver(removal.told, ground) ? removal.told : ground;
    const severity = loss && keepsOpen(loss);
    // One judgement may be about the rules of two incidents. Neither may be called fixed while such a rule is out.
    const joins = !removal.incidentId || isAtStake || (severity && !loss.holds.includes('earlier-change'));
    const [incidentId, ...alsoIn] = new Set([...incidentsOf(removal), ...(joins ? [incident.id] : [])]);
    return {
      ...removal,
      told,
      waitsUntil: undefined,
      incidentId,
      alsoIn: orNothing(alsoIn),
      keepsOpen: severity ?? removal.keepsOpen,
    };
  });
  const findings = [...news.findings.filter(isLoss), ...offences.map(({ finding }) => finding)];
  const isSaidAgain = (older: Finding): boolean =>
    findings.some(
      (finding) => findingKey(finding) === findingKey(older) && without(older.rules, finding.rules).length === 0,
    );
  const isRevoked = ruleKeys(revoked);
  const entered: Incident = {
    ...incident,
    findings: [...incident.findings.filter((older) => !isSaidAgain(older)), ...findings],
    holds: inListOrder(news.verdicts.flatMap(({ holds }) => holds)),
    offending: [
      ...incident.offending.filter(({ rule }) => !isRevoked.has(ruleKey(rule))),
      ...revoked.map((rule) => ({ rule, holds: verdictOn(rule)?.holds ?? [] })),
    ],
  };
  return { ...record, removals, incidents: [...record.incidents.filter(({ id }) => id !== incident.id), entered] };
}

/** Gives, for a lost rule, how severe its incident is while the rule is out. Undefined if the rule needs no answer. */
function whatKeepsOpen(
  losses: readonly Verdict[],
  observation: Observation,
  facts: Facts,
): (loss: Verdict) => Severity | undefined {
  const { journal, policy } = observation;
  const isEarlier = ({ holds }: Verdict): boolean => holds.includes('earlier-change');
  const hasOwnRules = new Set(losses.filter((loss) => !isEarlier(loss)).map(({ rule }) => rule.direction));
  const isRedesign = redesigns(losses, observation);
  return (loss) => {
    const { rule, gone, ground, isWritten } = loss;
    const { severity } = policy.checks[ground];
    // It will only still be out if the restore has failed.
    if (isWritten) return severity ?? 'critical';
    if (!gone || gone.isClosedByTrusted || isLetGo(gone, journal)) return undefined;
    if (gone.removal.offended && !isGraver(ground, 'empty-group')) return undefined;
    if (isEarlier(loss) && !gone.standsForEdit && hasOwnRules.has(rule.direction)) return undefined;
    if (ground === 'rule-removed') return severity === 'critical' ? severity : undefined;
    const isDeploysLoss =
      ground === 'lost-rules' && gone.calls.length > 0 && gone.calls.every(({ caller }) => caller.tool);
    if (isDeploysLoss && isRedesign(gone)) return undefined;
    return severity ?? (!isDeploysLoss && facts.lookups.inUse() ? 'critical' : 'warning');
  };
}

/** Gives a test of whether the deploy that removed a rule also added rules, and left allow-all egress alone. */
function redesigns(losses: readonly Verdict[], { journal, policy }: Observation): (gone: Evidence) => boolean {
  const lostAllEgress = losses.some(({ rule }) => isAllowAllEgress(rule));
  return ({ rule, calls: [revoke] }) => {
    if (!revoke || (lostAllEgress && rule.direction === 'egress')) return false;
    const addsRule = ({ effect, call }: Touch): boolean =>
      effect === 'added' &&
      sessionOf(call) === sessionOf(revoke) &&
      Math.abs(call.at - revoke.at) <= policy.deploySettleSeconds * SECOND;
    return journal.once(`redesign ${revoke.seq}`, () => journal.touches(rule.direction).some(addsRule));
  };
}
