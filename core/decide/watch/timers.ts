import type { GroupRecord } from '../../model/record.js';
import type { Watch } from '../../model/watch.js';
import type { Settings } from '../../policy/settings.js';
import { backoffUntil, SECOND } from '../../time.js';
import type { Call } from '../../trail/call.js';
import { resendAt } from '../resending.js';
import { callsForJudgement, nextDue, settleTime } from './schedule.js';
import { replaceSuspects } from './urgency.js';

// Every change to a record's `watch`. The other modules say what has happened, and this one what that means for the timers.

type Delay = NonNullable<Watch['delay']>;

/** An event that comes late is seldom the only one: the rest of that deploy's are close behind. */
const LATE_EVENT_GRACE = 5 * SECOND;
/** A read that is this late was not merely beaten by the next call. */
const MISSED_READ = 30 * SECOND;
const GATHER = 2 * SECOND;
const LONGEST_BACKOFF = 30 * SECOND;

/** These calls were just added to the record. `inBacklog`: more events were waiting behind them. */
export function callsNoted(
  record: GroupRecord,
  calls: readonly Call[],
  inBacklog: boolean,
  settings: Settings,
  now: number,
): GroupRecord {
  // A denied Authorize may be repeated for ever, so it keeps no group unsettled. But it is evidence about the rules that
  // have gone.
  const counts = (call: Call): boolean =>
    callsForJudgement(call) && (call.result !== 'denied' || (!record.watch.settling && record.removals.length > 0));
  const quietTimes = calls.filter(counts).map((call) => call.at + settleTime(call, settings));
  if (quietTimes.length === 0) return record;
  const grace = Math.min(settings.settleSeconds * SECOND, LATE_EVENT_GRACE);
  const settling = {
    ...settlingUntil(record.watch, Math.max(...quietTimes, now + grace), now),
    urgent: replaceSuspects(record, settings).length > 0 || undefined,
  };
  return changed(record, { settling, delay: gathering({ ...record.watch, settling }, settings, now, inBacklog) });
}

/** A change without an event has no time of its own, so it counts from when a read first shows it. */
export function unexplainedChangeSeen(
  record: GroupRecord,
  change: string,
  settings: Settings,
  now: number,
): GroupRecord {
  if (change === record.watch.settling?.unexplained) return record;
  const settling = settlingUntil(record.watch, now + settings.settleSeconds * SECOND, now);
  return changed(record, { settling: { ...settling, unexplained: change } });
}

export function groupShown(record: GroupRecord): GroupRecord {
  return changed(record, { absence: undefined });
}

/** The read that was asked for, or put off, has been made. */
export function readMade(record: GroupRecord): GroupRecord {
  const { settling } = record.watch;
  return changed(record, { settling: settling && { ...settling, urgent: undefined }, delay: undefined });
}

/** The read does not show the effect of a call that was noted at `notedAt`. */
export function readWasStale(record: GroupRecord, notedAt: number, isUrgent: boolean, now: number): GroupRecord {
  const settling = { since: now, ...record.watch.settling, urgent: isUrgent || undefined };
  return changed(record, { settling, delay: backoff('stale-read', notedAt, now) });
}

export function allJudged(record: GroupRecord): GroupRecord {
  return changed(record, { settling: undefined, delay: undefined });
}

/** A group that was judged while still changing is read again once it has stopped. */
export function judgedWhileChanging(record: GroupRecord, before: Watch, now: number): GroupRecord {
  const quietAt = Math.max(before.settling?.quietAt ?? 0, now + SECOND);
  return changed(record, { settling: settlingUntil(record.watch, quietAt, now) });
}

export function replaceJudged(record: GroupRecord, now: number): GroupRecord {
  return changed(record, { replaceJudgedAt: now });
}

/** An operator's read may lag, and the group may have changes that nobody has judged. So the guard takes one more. */
export function operatorActed(record: GroupRecord, { settleSeconds }: Settings, now: number): GroupRecord {
  return changed(record, { settling: settlingUntil(record.watch, now + settleSeconds * SECOND, now) });
}

/** EC2 denied that the group exists, and that is not believed yet. A restore under way keeps the group due by itself. */
export function groupDoubted(record: GroupRecord, now: number): GroupRecord {
  const since = record.watch.absence?.since ?? now;
  return changed(record, {
    absence: { state: 'doubted', since },
    settling: record.restore ? record.watch.settling : settlingUntil(record.watch, now, now),
    delay: backoff('missing-group', since, now),
  });
}

export function groupGone(record: GroupRecord, now: number): GroupRecord {
  const { absence } = record.watch;
  return changed(record, { absence: absence?.state === 'gone' ? absence : { state: 'gone', since: now } });
}

export function restoreBegun(record: GroupRecord): GroupRecord {
  return changed(record, { delay: undefined });
}

export function restoreUnconfirmed(record: GroupRecord, writtenAt: number, now: number): GroupRecord {
  return changed(record, { delay: backoff('restore', writtenAt, now) });
}

/** Our own failed calls come back as events. If a retry were due at once, each of those would start another. */
export function workFailed(record: GroupRecord, now: number): GroupRecord {
  const delay = record.restore && backoff('restore', record.restore.decidedAt, now);
  return delay ? changed(record, { delay, resendAt: delay.until }) : record;
}

export function restoreEnded(record: GroupRecord, settings: Settings, now: number): GroupRecord {
  return changed(record, { delay: gathering(record.watch, settings, now) });
}

/** The deletion itself has still to be judged. */
export function restoreEndedByDeletion(record: GroupRecord, now: number): GroupRecord {
  return changed(record, { settling: settlingUntil(record.watch, now, now), delay: undefined });
}

/** What is left in the outbox is what SNS did not take. */
export function outboxTried(record: GroupRecord, now: number): GroupRecord {
  const [oldest] = record.outbox;
  return changed(record, { resendAt: oldest && resendAt(Date.parse(oldest.time), now) });
}

/** The last change before a record is stored. */
export function scheduled(record: GroupRecord, settings: Settings, now: number): GroupRecord {
  return changed(record, { dueAt: nextDue(record, settings, now) });
}

function changed(record: GroupRecord, changes: Watch): GroupRecord {
  return { ...record, watch: { ...record.watch, ...changes } };
}

function settlingUntil({ settling, delay }: Watch, quietAt: number, now: number): NonNullable<Watch['settling']> {
  // A group that was quiet while the guard could not read it has not been changing all that time.
  const hadSettled = Math.max(settling?.quietAt ?? now, delay?.until ?? 0) < now - MISSED_READ;
  const since = hadSettled ? now : (settling?.since ?? now);
  return { ...settling, since, quietAt: Math.max(settling?.quietAt ?? 0, quietAt) };
}

/**
 * One apply can fail on dozens of rule resources. The first is restored at once. Those that follow are gathered until
 * their calls pause, so that they share one restore and one alert. So is the first, if the queue has a backlog: the
 * rest of its apply is in the other batches, and each of those would read the group in vain.
 */
function gathering(
  { settling, replaceJudgedAt = 0 }: Watch,
  settings: Settings,
  now: number,
  inBacklog = false,
): Delay | undefined {
  const latest = Math.max(replaceJudgedAt, (inBacklog && settling?.since) || 0) + settings.settleSeconds * SECOND;
  return settling?.urgent && latest > now ? { reason: 'more-calls', until: Math.min(now + GATHER, latest) } : undefined;
}

function backoff(reason: Delay['reason'], waitingSince: number, now: number): Delay {
  return { reason, until: backoffUntil(waitingSince, now, LONGEST_BACKOFF) };
}
