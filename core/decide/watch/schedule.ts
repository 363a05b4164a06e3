import { type GroupRecord, isLeased } from '../../model/record.js';
import type { Settings } from '../../policy/settings.js';
import { MINUTE, SECOND } from '../../time.js';
import type { Call } from '../../trail/call.js';

/** A group that never settles is judged after this long all the same. A long settling time must fit in it. */
export function maxUnsettled({ settleSeconds, deploySettleSeconds }: Settings): number {
  return Math.max(5 * MINUTE, 2 * Math.max(settleSeconds, deploySettleSeconds) * SECOND);
}

/** How long a group must be quiet after this call. */
export function settleTime({ caller }: Call, { settleSeconds, deploySettleSeconds }: Settings): number {
  return (caller.tool ? deploySettleSeconds : settleSeconds) * SECOND;
}

/** A refused Delete, or a denied call other than an Authorize, may be repeated for ever and changes no verdict by itself. */
export function callsForJudgement({ kind, result }: Call): boolean {
  return result === 'denied' ? kind === 'authorize' : kind !== 'delete' || result === 'ok';
}

/** EC2's reads lag behind its writes. For this long, a read that contradicts a call is repeated. */
export const MAX_READ_LAG = 2 * MINUTE;

/** `read` the group and judge it, or finish the `work` in its record. `readNow` is the sweep's request. */
export function whatIsDue(
  record: GroupRecord,
  readNow: boolean,
  settings: Settings,
  now: number,
): 'read' | 'work' | undefined {
  const hasCome = (time: number | undefined): boolean => time !== undefined && time <= now;
  if (isLeased(record, now)) return undefined;
  const asked = readNow && !record.watch.settling;
  if (!record.restore && (asked || hasCome(nextRead(record, settings, now)))) return 'read';
  return hasCome(nextDue(record, settings, now)) ? 'work' : undefined;
}

/** When the guard is next needed. Undefined if only a new event or the sweep can call for it. */
export function nextDue(record: GroupRecord, settings: Settings, now: number): number | undefined {
  if (record.lease) return record.lease.until;
  const onTheGroup = nextRead(record, settings, now);
  if (record.outbox.length === 0) return onTheGroup;
  return Math.min(record.watch.resendAt ?? now, onTheGroup ?? Number.POSITIVE_INFINITY);
}

/** When EC2 is next to be asked. An alert that cannot be sent does not put that off. */
function nextRead(record: GroupRecord, settings: Settings, now: number): number | undefined {
  const { absence, settling, delay } = record.watch;
  if (record.restore || settling?.urgent) return delay?.until ?? now;
  if (settling) {
    const settled = Math.max(settling.quietAt ?? 0, delay?.until ?? 0, settling.since);
    return absence?.state === 'doubted' ? settled : Math.min(settled, settling.since + maxUnsettled(settings));
  }
  if (absence?.state === 'gone') return undefined;
  const deadlines = record.removals.flatMap(({ waitsUntil }) => waitsUntil ?? []);
  return deadlines.length > 0 ? Math.min(...deadlines) : undefined;
}
