import type { Skipped } from '../../alerts/alert.js';
import { groupBy } from '../../group-by.js';
import { byRule, rulesOf } from '../../model/known-rules.js';
import { type GroupRecord, groupOf } from '../../model/record.js';
import type { RequestFor } from '../../payloads/request.js';
import { HOLD_REASONS, type HoldId } from '../../policy/hold-reasons.js';
import { policyFor } from '../../policy/policy.js';
import { among, byKey, distinct, without } from '../../rules/diff.js';
import { DIRECTIONS, inDirection, type Rule, ruleKey, ruleKeys } from '../../rules/rule.js';
import { coveredBy } from '../../rules/traffic.js';
import { SECOND, wholeSecond } from '../../time.js';
import type { Call } from '../../trail/call.js';
import { statedCaller } from '../../trail/caller.js';
import type { Journal, NotedCall } from '../../trail/journal.js';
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

type Reported = Pick<Call, 'kind' | 'result' | 'rules' | 'at'>;

/** The calls that lead from the record to `live`, where the plan has them and no event does. */
export function reportedCalls(
  record: GroupRecord,
  live: readonly Rule[],
  report: Report,
  { now, settings }: Context,
): Call[] {
  const reportedSince = beganAt(report, now);
  const journal = journalOf(record, live);
  const [liveRules, liveIds] = [byKey(live), new Set(live.map(({ id }) => id))];
  const atStart = among(knownAtStart(record, reportedSince), report.revokes);
  const heardOf = (rule: Rule): NotedCall[] => callsSince(rule, journal, reportedSince);

  return DIRECTIONS.flatMap((direction) => {
    const planned = inDirection(atStart, direction);
    // A rule whose id is still there was edited, and not revoked.
    const gone = without(planned, live).filter(
      (rule) => !liveIds.has(rule.id) && !heardOf(rule).some((call) => contradicts(call, report)),
    );
    const wanted = among(gone, report.authorizes).filter((rule) => !needsNoWait(failureOf(rule, journal, settings)));
    // Without a rule to restore, the events can speak for themselves.
    if (wanted.length === 0) return [];
    const unexplained = inDirection(live, direction).filter((rule) => !journal.addition(rule));
    const replaced = among(planned, unexplained).filter((rule) => liveRules.get(ruleKey(rule))?.id !== rule.id);
    const added = without(among(unexplained, report.authorizes), without(rulesOf(record.present), replaced));
    const isWanted = ruleKeys(wanted);

    // One resource's Revoke and Authorize come together, however long the apply then goes on.
    const failures = [...groupBy([...gone, ...replaced], (rule) => heardOf(rule)[0])].flatMap(
      ([heard, rules]): Reported[] => {
        const at = heard?.at ?? now;
        const unasked = rules.filter(
          (rule) => isWanted.has(ruleKey(rule)) && !heardOf(rule).some(({ result }) => result === 'rejected'),
        );
        const asked = unasked.length > 0 ? distinct([...unasked, ...among(heard?.rules ?? [], report.authorizes)]) : [];
        return [
          { kind: 'revoke', result: 'ok', at, rules: rules.filter((rule) => journal.removals(rule).length === 0) },
          { kind: 'authorize', result: 'rejected', at, rules: asked.map((rule) => ({ ...rule, id: undefined })) },
        ];
      },
    );
    const caller = gone.flatMap(heardOf)[0]?.caller ?? { ...statedCaller(report.caller), tool: report.tool };
    return [...failures, { kind: 'authorize', result: 'ok', at: now, rules: added } satisfies Reported]
      .filter(({ rules }) => rules.length > 0)
      .map((call, position): Call => ({ ...call, id: `run-${now}-${direction}-${position}`, caller, reportedSince }));
  });
}

/** The calls that have removed the rule, and those that have failed to add it since the deploy began. */
function callsSince(rule: Rule, journal: Journal, since: number): NotedCall[] {
  const failed = journal.failedRequests(rule).filter(({ at }) => at >= wholeSecond(since));
  return [...journal.removals(rule).map(({ call }) => call), ...failed];
}

/** Another session has had a hand in it, or the deploy may not add rules. Then only the events decide. */
function contradicts({ caller, result }: NotedCall, report: Report): boolean {
  return !caller.tool || (caller.session ?? caller.arn) !== report.caller || result === 'denied';
}

/** The known good of that time. The guard may have judged some of the deploy's calls since. */
function knownAtStart({ present, removals, incidents }: GroupRecord, since: number): Rule[] {
  const offending = rulesOf(incidents.flatMap((incident) => incident.offending));
  const wentSince = removals.filter(({ noticedAt, offended }) => noticedAt >= since && !offended);
  return [...without(rulesOf(present), offending), ...rulesOf(wentSince)];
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
    if (callsSince(rule, journal, since).some((call) => contradicts(call, report)))
      return "An event shows another session's call or a denied one, so the events alone decide.";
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
