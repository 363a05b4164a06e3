import type { Skipped } from '../../alerts/alert.js';
import { byRule, rulesOf } from '../../model/known-rules.js';
import { type GroupRecord, groupOf } from '../../model/record.js';
import type { RequestFor } from '../../payloads/request.js';
import { HOLD_REASONS, type HoldId } from '../../policy/hold-reasons.js';
import { policyFor } from '../../policy/policy.js';
import { among, byKey, without } from '../../rules/diff.js';
import { DIRECTIONS, inDirection, type Rule, ruleKey, ruleKeys } from '../../rules/rule.js';
import { coveredBy } from '../../rules/traffic.js';
import { SECOND, wholeSecond } from '../../time.js';
import type { Call, Caller } from '../../trail/call.js';
import { roleOf } from '../../trail/caller.js';
import type { NotedCall } from '../../trail/journal.js';
import { journalOf } from '../call-memory.js';
import type { Context } from '../context.js';
import { failureOf, needsNoWait } from '../evidence/failure.js';

// What `sg-guardrail run` reports. It enters the judgement at step 1, as the calls that CloudTrail has yet to deliver, so
// every check and hold applies to it.

type Report = RequestFor<'deploy-failed'>;

/** The report may have waited for Lambda, so the deploy may have begun a little earlier than it says. */
const IN_TRANSIT = 5 * SECOND;

function beganAt({ seconds }: Report, now: number): number {
  return now - seconds * SECOND - IN_TRANSIT;
}

/** The calls that lead from the record to `live`, where the plan has them and no event does. */
export function reportedCalls(
  record: GroupRecord,
  live: readonly Rule[],
  report: Report,
  { now, settings }: Context,
): Call[] {
  const reportedSince = beganAt(report, now);
  const journal = journalOf(record, live);
  const liveRules = byKey(live);
  const atStart = among(knownAtStart(record, reportedSince), report.revokes);
  const revokesOf = (rule: Rule): NotedCall[] => journal.removals(rule).map(({ call }) => call);
  const stated: Caller = { arn: roleOf(report.caller), tool: report.tool };
  if (stated.arn !== report.caller) stated.session = report.caller;

  return DIRECTIONS.flatMap((direction) => {
    const planned = inDirection(atStart, direction);
    const gone = without(planned, live).filter((rule) =>
      revokesOf(rule).every(({ caller }) => isSameDeployer(caller, stated)),
    );
    const wanted = among(gone, report.authorizes).filter((rule) => !needsNoWait(failureOf(rule, journal, settings)));
    // Without a rule to restore, the events can speak for themselves.
    if (wanted.length === 0) return [];
    const [heard] = wanted.flatMap(revokesOf);
    const caller = heard?.caller ?? stated;
    const replaced = planned.filter(
      (rule) =>
        (liveRules.get(ruleKey(rule))?.id ?? rule.id) !== rule.id &&
        !journal.addition(liveRules.get(ruleKey(rule)) ?? rule),
    );
    const arrived = without(
      among(inDirection(live, direction), report.authorizes),
      without(rulesOf(record.present), replaced),
    );
    const calls = [
      { kind: 'revoke', result: 'ok', rules: [...gone, ...replaced].filter((rule) => revokesOf(rule).length === 0) },
      { kind: 'authorize', result: 'ok', rules: arrived.filter((rule) => !journal.addition(rule)) },
      { kind: 'authorize', result: 'rejected', rules: wanted.map((rule) => ({ ...rule, id: undefined })) },
    ] as const;
    // They are known to be of one run, however long the apply went on after its failure.
    return calls
      .filter(({ rules }) => rules.length > 0)
      .map((call) => ({
        ...call,
        id: `run-${now}-${direction}-${call.kind}-${call.result}`,
        at: heard?.at ?? now,
        caller,
        reportedSince,
      }));
  });
}

/** The known good of that time. The guard may have judged some of the deploy's calls since. */
function knownAtStart({ present, removals, incidents }: GroupRecord, since: number): Rule[] {
  const offending = rulesOf(incidents.flatMap((incident) => incident.offending));
  const wentSince = removals.filter(({ noticedAt, offended }) => noticedAt >= since && !offended);
  return [...without(rulesOf(present), offending), ...rulesOf(wentSince)];
}

/** A session's ARN lacks its role's path. */
function isSameDeployer({ arn, tool }: Caller, stated: Caller): boolean {
  const withoutPath = (each: string): string => each.replace(/:role\/.*\//, ':role/');
  return !!tool && withoutPath(arn) === withoutPath(stated.arn);
}

/** What has become of the rules that the plan revokes. */
export interface Aftermath {
  /** The guardrail has put them back since the deploy began. */
  restored: Rule[];
  /** It is putting them back, and an alert will say how that ended. */
  pending: Rule[];
  /** The plan authorizes them again, and their traffic is blocked. */
  lost: { rule: Rule; holds: HoldId[]; why: string }[];
  /** The plan does not authorize them again, and their traffic is blocked. */
  dropped: Rule[];
}

/** `refused` is what EC2 would not take from the restore. */
export function aftermathOf(
  record: GroupRecord,
  live: readonly Rule[],
  report: Report,
  refused: readonly Skipped[],
  context: Context,
): Aftermath {
  const since = wholeSecond(beganAt(report, context.now));
  const isAllowed = coveredBy(live);
  const blocked = report.revokes.filter((rule) => !isAllowed(rule));
  const pending = among(blocked, record.restore?.add ?? []);
  const [removalOf, refusalOf] = [byRule(record.removals), byRule(refused)];
  const known = ruleKeys(knownAtStart(record, since));
  const journal = journalOf(record, live);
  const { action } = policyFor(context.settings, groupOf(record), context.now).checks['failed-replace'];

  const whyLost = (rule: Rule, holds: HoldId[]): string => {
    if (holds.length > 0) return holds.map((hold) => HOLD_REASONS[hold]).join(' ');
    if (!known.has(ruleKey(rule))) return 'It was not in the known good when the deploy began.';
    if (!failureOf(rule, journal, context.settings))
      return 'An event shows that another caller revoked it, so the guard decides from the events.';
    if (action !== 'restore') return `The action of failed-replace is ${action}.`;
    return refusalOf(rule)?.why ?? 'The guardrail has not put it back. `explain` says why.';
  };
  return {
    restored: among(
      rulesOf(record.present?.filter(({ restoredAt = 0 }) => restoredAt >= since)),
      among(live, report.revokes),
    ),
    pending,
    lost: without(among(blocked, report.authorizes), pending).map((rule) => {
      const holds = removalOf(rule)?.keptOut ?? [];
      return { rule, holds, why: whyLost(rule, holds) };
    }),
    dropped: without(blocked, report.authorizes),
  };
}
