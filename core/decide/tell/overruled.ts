import type { Alert } from '../../alerts/alert.js';
import type { GroupRecord } from '../../model/record.js';
import { isTrusted } from '../../policy/trust.js';
import { without } from '../../rules/diff.js';
import { SECOND, wholeSecond } from '../../time.js';
import { directionOf, sessionOf } from '../../trail/call.js';
import type { NotedCall, Touch } from '../../trail/journal.js';
import { isDuring } from '../../trail/reported.js';
import { blankAlert } from '../blank-alert.js';
import { unjudgedCalls } from '../call-memory.js';
import type { EventFinding } from '../checks/events.js';
import type { Context } from '../context.js';
import type { Observation } from '../observation.js';

const REFUSED_FOR_OURS = ['InvalidPermission.Duplicate', 'RulesPerSecurityGroupLimitExceeded'];

/**
 * If whoever emptied a direction goes on to fill it, they were in the middle of something, and our restore may have been
 * unwanted. That is said once. The alert takes over the findings about their calls, and gives the others back.
 */
export function warnOfUnwantedRestores(
  record: GroupRecord,
  events: EventFinding[],
  context: Context,
): { record: GroupRecord; events: EventFinding[] } {
  const { settings } = context;
  const protests = record.overruled.flatMap((overruled) => {
    const wiped = record.calls.filter(
      (call) => call.kind === 'revoke' && call.seq <= overruled.afterSeq && sessionOf(call) === overruled.session,
    );
    const known = wiped.flatMap(({ rules }) => rules);
    const calls = record.calls.filter(
      (call) =>
        call.seq > overruled.afterSeq &&
        call.kind === 'authorize' &&
        sessionOf(call) === overruled.session &&
        directionOf(call) === overruled.direction &&
        call.at >= wholeSecond(overruled.at) &&
        call.at <= overruled.at + settings.probationSeconds * SECOND &&
        ((call.result === 'ok' && without(call.rules, known).length > 0) ||
          REFUSED_FOR_OURS.includes(call.errorCode ?? '')),
    );
    return calls.map((call) => ({ call, incidentId: overruled.incidentId }));
  });
  const [first] = protests;
  if (!first) return { record, events };
  const { incidentId, call } = first;
  const theirs = events.filter((event) => protests.some((protest) => protest.call === event.call));
  const note = 'Whoever emptied this group has gone on to add rules to it, so the restore may have been unwanted.';
  const alert = {
    ...unwantedAlert(record, incidentId, call, note, context),
    findings: theirs.map(({ finding }) => finding),
  };
  return {
    record: {
      ...record,
      overruled: record.overruled.filter((each) => each.incidentId !== incidentId),
      reported: { ...record.reported, ...Object.fromEntries(theirs.map(({ key }) => [key, context.now])) },
      outbox: [...record.outbox, alert],
    },
    events: events.filter((event) => !theirs.includes(event)),
  };
}

/** `run` takes the deploy for the author of every Revoke that no event has explained yet. A late event may say otherwise. */
export function warnOfMistakenReport(
  record: GroupRecord,
  { policy, journal, present, context }: Observation,
): GroupRecord {
  const reports = record.calls.filter(({ reportedSince }) => reportedSince !== undefined);
  const late = new Set(reports.length > 0 ? unjudgedCalls(record) : []);
  // The provider may have assumed another role, and then only its failed Authorize shows that it is the deploy.
  const isAnothers = ({ call, rule }: Touch, report: NotedCall): boolean =>
    !call.caller.tool ||
    isTrusted(call.caller, policy.trustedCallers) ||
    ![report, ...journal.failedRequests(rule)].some(
      ({ caller }) => (caller.session ?? caller.arn) === (call.caller.session ?? call.caller.arn),
    );
  const isMistaken = (touch: Touch): boolean =>
    touch.effect === 'removed' &&
    late.has(touch.call) &&
    reports.some((report) => isDuring(report, touch.call) && isAnothers(touch, report));
  const restored = present.filter(({ restoredAt }) => restoredAt !== undefined && late.size > 0);
  const call = restored.flatMap(({ rule }) => journal.history(rule)).find(isMistaken)?.call;
  const restore =
    call && record.judgements.find(({ result, time }) => result === 'restore' && Date.parse(time) >= call.at);
  if (!call || !restore?.incidentId) return record;
  const note =
    'A late event shows that this caller, and not the failed deploy, revoked a rule that was restored. So the restore may have been unwanted.';
  return { ...record, outbox: [...record.outbox, unwantedAlert(record, restore.incidentId, call, note, context)] };
}

function unwantedAlert(
  record: GroupRecord,
  incidentId: string,
  { caller }: NotedCall,
  note: string,
  context: Context,
): Alert {
  const incident = record.incidents.find(({ id }) => id === incidentId);
  return {
    ...blankAlert(context, 'alerted', '', record),
    incidentId,
    ...(incident && { state: 'open', severity: incident.severity }),
    caller,
    mayBeUnwanted: true,
    notes: [note],
  };
}
