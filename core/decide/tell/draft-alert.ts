import type { Alert } from '../../alerts/alert.js';
import { groupBy } from '../../group-by.js';
import { incidentsOf, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import { groupOf } from '../../model/record.js';
import type { PrefixLists } from '../../policy/checks/open-to-world.js';
import { findingKey, isLoss } from '../../policy/finding.js';
import { inListOrder } from '../../policy/hold-reasons.js';
import { policyFor } from '../../policy/policy.js';
import { worstOf } from '../../policy/severity.js';
import { among, distinct } from '../../rules/diff.js';
import { ruleKey, ruleKeys } from '../../rules/rule.js';
import type { Caller } from '../../trail/call.js';
import type { NotedCall } from '../../trail/journal.js';
import { blankAlert, orNothing } from '../blank-alert.js';
import type { EventFinding } from '../checks/events.js';
import { standsIn } from '../checks/offences.js';
import type { Context } from '../context.js';
import { asNamedBy, needingForce } from '../incidents/force.js';
import type { Untold } from '../incidents/opening.js';
import { isStillOpen, offenceSeverity, standingOf } from '../incidents/standing.js';
import { bornWith } from '../known-good.js';
import type { Observation } from '../observation.js';
import type { Verdict } from '../plan.js';

/** The alert about some news, but for its state. If a restore follows, its result is filled in when it ends. */
export function draftAlert(
  observation: Observation,
  { findings: found, verdicts, dropped, offences }: Untold,
  events: readonly EventFinding[],
  snapshots: { knownGood: string; live: string },
): Alert {
  const { record, context, journal, policy } = observation;
  const findings = [...found, ...events.map(({ finding }) => finding)];
  const calls = [
    ...verdicts.flatMap(({ rule, gone }) =>
      gone ? [...gone.calls, gone.askedAgain, gone.swappedFor] : journal.addition(rule)?.call,
    ),
    ...offences.flatMap(({ finding }) => finding.rules.map((rule) => bornWith(record, journal, rule))),
    ...events.map(({ call }) => call),
  ];
  const [caller = null, ...others] = latestCallers([...new Set(calls)].filter((call) => call !== undefined));
  const holds = inListOrder(verdicts.flatMap((verdict) => verdict.holds));
  // A wipe is also a `lost-rules`. Only the check that decides about a rule gives the alert its severity.
  const deciding = [
    ...new Set([
      ...verdicts.map(({ ground }) => ground),
      ...findings.flatMap((finding) => (isLoss(finding) ? [] : finding.check)),
    ]),
  ];
  return {
    ...blankAlert(context, 'alerted', `${snapshots.live} ${findings.map(findingKey)}`, record),
    severity: worstOf(
      deciding.map(
        (check) => policy.checks[check].severity ?? (check === 'quarantine-broken' ? 'critical' : 'warning'),
      ),
    ),
    findings,
    holds,
    caller,
    otherCallers: orNothing(others),
    snapshotBefore: snapshots.knownGood,
    snapshotAfter: snapshots.live,
    snapshotKnownGood: snapshots.knownGood,
    missing: orNothing(distinct(rulesOf(verdicts.filter(({ gone }) => gone)))),
    extra: orNothing(distinct(offences.flatMap(({ revoke }) => revoke))),
    leftOut: orNothing(rulesOf(dropped)),
    wouldRestore: holds.includes('alert-mode') ? wouldRestore(verdicts) : undefined,
    revokedByDeployTool: verdicts.some(({ gone }) => gone?.calls.some((call) => call.caller.tool)) || undefined,
    notes: [
      ...(verdicts.some(isDeniedSwap)
        ? ['The Authorize was denied. A caller who may not add rules does not get them from the guardrail.']
        : []),
      ...(calls.some((call) => call?.reportedSince !== undefined)
        ? [
            "`sg-guardrail run` reported this failure before CloudTrail did. The caller is as it stated, and the deploy's log has the error.",
          ]
        : []),
    ],
  };
}

/** Fills in what is left of the alert's incident, and whether that needs an answer. */
export function withStanding(alert: Alert, record: GroupRecord, context: Context, lists?: PrefixLists): Alert {
  const incident = record.incidents.find(({ id }) => id === alert.incidentId);
  if (!incident) return alert;
  const policy = policyFor(context.settings, groupOf(record), context.now);
  const standing = standingOf(incident, record, policy);
  const isLeftOut = ruleKeys(alert.leftOut ?? []);
  const isNamed = ruleKeys(alert.missing ?? []);
  const named = record.removals.filter(
    (removal) => incidentsOf(removal).includes(incident.id) || isNamed.has(ruleKey(removal.rule)),
  );
  const missing = named.filter(({ rule }) => !isLeftOut.has(ruleKey(rule)));
  const extra = among(rulesOf(record.present), [...standing.offending, ...(alert.extra ?? [])]);
  const keptOut = groupBy(
    missing.filter((removal) => removal.keptOut.length > 0),
    (removal) => removal.keptOut.join(),
  );
  const stands = standsIn(rulesOf(record.present));
  const exposures = alert.findings.filter((finding) => !isLoss(finding) && !finding.errorCode && stands(finding));
  const isOpen = isStillOpen(incident, standing, context.now);
  // The command in an alert about a trusted caller's change is there to undo that very change.
  const toRestore = named.map((removal) =>
    asNamedBy(incident.id, isOpen ? removal : { ...removal, excused: undefined }),
  );
  return {
    ...alert,
    state: isOpen ? 'open' : 'closed',
    severity: worstOf([
      alert.outcome === 'failed' && isOpen ? 'critical' : alert.severity,
      ...standing.severities,
      ...exposures.map(({ check }) => offenceSeverity(check, policy.checks)),
    ]),
    missing: orNothing(rulesOf(missing)),
    extra: orNothing(extra),
    keptOut: orNothing([...keptOut.values()].map((some) => ({ holds: some[0]?.keptOut ?? [], rules: rulesOf(some) }))),
    needsForce: orNothing(needingForce(toRestore, policy, lists)),
  };
}

/** Puts the alert in the outbox, and has its incident remember how severe it was said to be. */
export function announced(record: GroupRecord, alert: Alert): GroupRecord {
  const incidents = record.incidents.map((incident) =>
    incident.id === alert.incidentId ? { ...incident, severity: alert.severity, holds: alert.holds } : incident,
  );
  return { ...record, incidents, outbox: [...record.outbox, alert] };
}

function wouldRestore(verdicts: readonly Verdict[]): Alert['wouldRestore'] {
  const free = verdicts.filter(
    ({ wantsRestore, holds }) => wantsRestore && holds.every((hold) => hold === 'alert-mode'),
  );
  return free.length === 0 ? 'none' : free.length < verdicts.length ? 'some' : 'all';
}

function isDeniedSwap({ ground, gone }: Verdict): boolean {
  return ground === 'failed-swap' && gone?.swappedFor?.result === 'denied';
}

function latestCallers(calls: readonly NotedCall[]): Caller[] {
  const seen = new Set<string>();
  const callers = calls.toSorted((a, b) => b.at - a.at).map(({ caller }) => caller);
  return callers.filter(({ arn, session = arn }) => !seen.has(session) && seen.add(session));
}
