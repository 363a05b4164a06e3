import { rejectedReplace, rollsBack } from '../policy/checks/failed-replace.js';
import type { Settings } from '../policy/settings.js';
import { type Rule, ruleKey } from '../rules/rule.js';
import { DAY, MINUTE, SECOND, wholeSecond } from '../time.js';
import type { Call, Caller } from '../trail/call.js';
import { Journal, type NotedCall } from '../trail/journal.js';
import type { Context } from './context.js';
import type { GroupRecord, KnownRule } from './record.js';
import { unsettle } from './schedule.js';

/** Enough to explain a group of 1,000 rules going one by one. A change whose call was dropped is held, not restored. */
const MAX_CALLS = 1500;
const MAX_RULES_IN_CALLS = 20_000;
const LATE_EVENT_GRACE = 5 * SECOND;
const GATHER = 2 * SECOND;

/** Step 1: an event is only noted. Gives the same record back if there is nothing new in the calls. */
export function noteCalls(record: GroupRecord, calls: readonly Call[], context: Context): GroupRecord {
  const { now, ownRoles, settings } = context;
  const isOwn = ({ caller }: Call): boolean => caller.arn === ownRoles.guard || caller.arn === ownRoles.control;
  const marked = markWritten(record, calls.filter(isOwn));
  const ids = new Set(record.calls.map((call) => call.id));
  const news = calls
    .filter((call) => !isOwn(call) && call.result !== 'dry-run' && !ids.has(call.id) && ids.add(call.id))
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
    calls: recentCalls([...record.calls, ...news], now),
    lastSeq: record.lastSeq + news.length,
    lastEventAt: now,
  };
  const quietTimes = news
    .filter(({ result }) => result !== 'denied')
    .map(({ at, caller }) => at + (caller.tool ? settings.deploySettleSeconds : settings.settleSeconds) * SECOND);
  if (quietTimes.length === 0) return noted;
  // An event that comes late is seldom the only one: the rest of that deploy's are close behind.
  const grace = Math.min(settings.settleSeconds * SECOND, LATE_EVENT_GRACE);
  const unsettled = unsettle(noted, Math.max(...quietTimes, now + grace), now);
  const suspected = { ...unsettled, urgent: replaceSuspects(unsettled, settings).length > 0 || undefined };
  return { ...suspected, rereadAt: gatheringUntil(suspected, settings, now) };
}

/**
 * One apply can fail on dozens of rule resources. The first is restored at once. Those that follow are gathered until
 * their calls pause, so that they share one restore and one alert.
 */
export function gatheringUntil(
  { urgent, replaceJudgedAt }: GroupRecord,
  settings: Settings,
  now: number,
): number | undefined {
  const latest = (replaceJudgedAt ?? 0) + settings.settleSeconds * SECOND;
  return urgent && latest > now ? Math.min(now + GATHER, latest) : undefined;
}

export function unjudgedCalls({ calls, judgedSeq }: GroupRecord): NotedCall[] {
  return calls.filter((call) => call.seq > judgedSeq && call.ownAfter === undefined);
}

export function lastCaller(record: GroupRecord): Caller | null {
  return unjudgedCalls(record).findLast(({ result }) => result === 'ok')?.caller ?? null;
}

/** The record once every call in it has had its answer. */
export function asJudged(record: GroupRecord, now: number): GroupRecord {
  return {
    ...record,
    calls: recentCalls(record.calls, now),
    reported: Object.fromEntries(Object.entries(record.reported).filter(([, at]) => at > now - DAY)),
    judgedSeq: record.lastSeq,
    unsettledSince: undefined,
    quietAt: undefined,
    unexplained: undefined,
    urgent: undefined,
    rereadAt: undefined,
  };
}

export function journalOf({ calls, knownGood = [] }: GroupRecord, live: readonly Rule[]): Journal {
  const olderFirst = knownGood.toSorted((a, b) => a.since - b.since);
  return new Journal(calls, olderFirst, live);
}

/** Known-good rules that the calls alone say a failed replace has taken, and that need not wait. */
export function replaceSuspects(record: GroupRecord, settings: Settings): KnownRule[] {
  if (!record.calls.some((call) => call.kind === 'authorize' && call.result === 'rejected')) return [];
  const journal = journalOf(record, record.seen);
  return (record.knownGood ?? []).filter((known) => {
    const rejected = rejectedReplace(known.rule, journal, settings);
    if (!rejected || rollsBack(rejected)) return false;
    return !known.judged?.checks.includes('failed-replace') || cameBack(known, journal) !== undefined;
  });
}

/** The call that put a missing rule back after it was last judged. */
export function cameBack({ rule, missingSince }: KnownRule, journal: Journal): NotedCall | undefined {
  if (missingSince === undefined) return undefined;
  const added = journal.history(rule).findLast((touch) => touch.effect === 'added')?.call;
  return added && added.notedAt > missingSince && added.at >= wholeSecond(missingSince) ? added : undefined;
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

function recentCalls(calls: readonly NotedCall[], now: number): NotedCall[] {
  let rules = 0;
  const newestFirst = calls.filter((call) => call.at > now - DAY).sort((a, b) => b.at - a.at || b.seq - a.seq);
  const kept = newestFirst.filter((call, position) => {
    rules += call.rules.length;
    return call.ownAfter !== undefined || (position < MAX_CALLS && rules <= MAX_RULES_IN_CALLS);
  });
  return kept.reverse();
}
