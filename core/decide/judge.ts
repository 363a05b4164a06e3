import { standingQuarantine, wasCreated } from '../model/record.js';
import { asJudged } from './as-judged.js';
import { lastCaller, unjudgedCalls } from './call-memory.js';
import { eventFindings } from './checks/events.js';
import type { Decision } from './decision.js';
import { unchanged } from './decision.js';
import type { Facts } from './facts.js';
import { endIncidents, shownToBeIntended } from './incidents/endings.js';
import { asOriginal } from './known-good.js';
import type { Observation } from './observation.js';
import { onlyFailedReplaces } from './observe.js';
import { plan } from './plan.js';
import { remembered } from './remember.js';
import { SnapshotBatch } from './snapshot-batch.js';
import { newsIn } from './tell/news.js';
import { warnOfMistakenReport, warnOfUnwantedRestores } from './tell/overruled.js';
import { outcomeOf, withJudgement } from './tell/reasons.js';
import { report } from './tell/report.js';
import { judgedWhileChanging, replaceJudged } from './watch/timers.js';

/** What to do about one read of a group. Nothing here calls AWS: the decision is data. */
export function judge(read: Observation, facts: Facts): Decision {
  const { record, readiness, policy, context } = read;
  const { now } = context;
  if (!record.present && !facts.firstSweepDone && !wasCreated(record))
    return adopt({ ...read, record: asJudged(record, now) });
  if (readiness === 'wait') return unchanged(record);
  if (policy.ignore && !standingQuarantine(record)) return adopt({ ...read, record: asJudged(record, now) });

  // A deploy that has failed is not waited for. Everything else about the group still is.
  const isEarly = readiness === 'failed-replace';
  const observation = isEarly ? onlyFailedReplaces(read) : read;
  const planned = plan(observation, facts);
  const news = newsIn(planned, observation);
  const calls = isEarly
    ? [...new Set(news.verdicts.flatMap(({ gone }) => gone?.askedAgain ?? []))]
    : unjudgedCalls(record);
  const warned = warnOfUnwantedRestores(
    { ...(isEarly ? record : warnOfMistakenReport(record, observation)), ...remembered(observation, facts, planned) },
    eventFindings(observation, calls),
    context,
  );

  const batch = new SnapshotBatch(record, now, read.journal);
  const reported = report(warned.record, observation, facts, { news, events: warned.events }, batch);
  const caller = lastCaller(record);
  const snapshot = isEarly ? undefined : batch.takeIfChanged(read.group.rules, caller);
  const accepted = shownToBeIntended(planned, observation);
  // The rules that are about to be written may yet end an incident, or keep it open. So that is left until they are.
  const toldElsewhere = reported.isSilenced ? undefined : reported.incidentId;
  const reviewed = reported.record.restore
    ? reported.record
    : endIncidents(reported.record, context, { accepted, toldElsewhere, caller, snapshot });

  const outcome = outcomeOf(observation, planned, {
    ...reported,
    findings: [...news.findings, ...warned.events.map(({ finding }) => finding)],
  });
  const explained = outcome ? withJudgement(reviewed, outcome, now) : reviewed;
  if (isEarly) return batch.close(replaceJudged(explained, now));
  return batch.close(
    readiness === 'settled'
      ? asJudged(explained, now)
      : judgedWhileChanging(asJudged(explained, now), record.watch, now),
  );
}

/** The group becomes its own known good: it was there before the guardrail, or is ignored. */
export function adopt({ record, group, journal, present, policy, context }: Observation): Decision {
  const batch = new SnapshotBatch(record, context.now, journal);
  const snapshot = batch.takeIfChanged(group.rules, lastCaller(record));
  const ended = endIncidents(record, context, { endingOf: () => 'accepted', snapshot });
  const adopted = { ...ended, present: record.present ? present : asOriginal(present), removals: [] };
  const reason = policy.ignore
    ? 'The group is not checked: an override ignores it, or another account owns it.'
    : 'The group was there before the guardrail, so it was taken as it is.';
  return batch.close(snapshot ? withJudgement(adopted, { result: 'nothing', reason }, context.now) : adopted);
}
