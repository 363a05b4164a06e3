import type { GroupRecord } from '../model/record.js';
import { ruleKey } from '../rules/rule.js';
import { MINUTE, wholeSecond } from '../time.js';
import type { Call } from '../trail/call.js';
import { withEventsInPlace } from '../trail/reported.js';
import { recentCalls } from './call-memory.js';
import type { Context } from './context.js';
import { callsNoted } from './watch/timers.js';

/** An event is only noted. Gives the same record back if there is nothing new in the calls. */
export function noteCalls(
  record: GroupRecord,
  calls: readonly Call[],
  context: Context,
  inBacklog = false,
): GroupRecord {
  const { now, ownRoles, settings } = context;
  const isOurs = ({ caller }: Call): boolean => caller.arn === ownRoles.guard || caller.arn === ownRoles.control;
  const marked = markWritten(record, calls.filter(isOurs));
  const ids = new Set(record.calls.map((call) => call.id));
  const news = calls
    .filter((call) => !isOurs(call) && call.result !== 'dry-run' && !ids.has(call.id) && ids.add(call.id))
    .map((call, position) => ({
      ...call,
      // A time far ahead would keep the group unsettled, and outrank every later call.
      at: wholeSecond(call.at > now + MINUTE ? now : call.at),
      seq: record.lastSeq + position + 1,
      notedAt: now,
    }));
  if (news.length === 0) return marked;

  const noted: GroupRecord = {
    ...marked,
    calls: recentCalls({ ...record, calls: withEventsInPlace(record.calls, news) }, now),
    lastSeq: record.lastSeq + news.length,
    lastEventAt: now,
  };
  return callsNoted(noted, news, inBacklog, settings, now);
}

/** Our own events start nothing. They only prove a write whose answer never reached the record. */
function markWritten(record: GroupRecord, ownCalls: readonly Call[]): GroupRecord {
  const { restore } = record;
  const added = ownCalls.filter(
    ({ kind, result, at }) =>
      restore && kind === 'authorize' && result === 'ok' && at >= wholeSecond(restore.decidedAt),
  );
  if (!restore || restore.writtenAt !== undefined || added.length === 0) return record;
  const written = new Set([...restore.written, ...added.flatMap((call) => call.rules.map(ruleKey))]);
  return { ...record, restore: { ...restore, written: [...written] } };
}
