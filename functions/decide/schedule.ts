import type { Settings } from '../policy/settings.js';
import { MINUTE, SECOND } from '../time.js';
import type { GroupRecord } from './record.js';

/** A group that never settles is judged after this long all the same. A long settling time must fit in it. */
export function maxUnsettled({ settleSeconds, deploySettleSeconds }: Settings): number {
  return Math.max(5 * MINUTE, 2 * Math.max(settleSeconds, deploySettleSeconds) * SECOND);
}

/** EC2's reads lag behind its writes. For this long, a read that contradicts a call is repeated. */
export const MAX_READ_LAG = 2 * MINUTE;

/** A look that is this late was not merely beaten by the next call. */
const MISSED_LOOK = 30 * SECOND;

/** When the group next needs a look. Undefined if only a new event or the sweep can call for one. */
export function nextLook(record: GroupRecord, settings: Settings, now: number): number | undefined {
  if (record.lease) return record.lease.until;
  const onTheGroup = nextRead(record, settings, now);
  if (record.outbox.length === 0) return onTheGroup;
  return Math.min(record.resendAt ?? now, onTheGroup ?? Number.POSITIVE_INFINITY);
}

/** When EC2 is next to be asked. An alert that cannot be sent does not put that off. */
export function nextRead(record: GroupRecord, settings: Settings, now: number): number | undefined {
  if (record.restore || record.urgent) return record.rereadAt ?? now;
  if (record.unsettledSince !== undefined) {
    const settled = Math.max(record.quietAt ?? 0, record.rereadAt ?? 0, record.unsettledSince);
    return record.absentSince ? settled : Math.min(settled, record.unsettledSince + maxUnsettled(settings));
  }
  if (record.goneAt !== undefined) return undefined;
  const probations = (record.knownGood ?? []).flatMap(({ missingSince, keptBy }) =>
    missingSince === undefined || keptBy ? [] : missingSince + settings.probationSeconds * SECOND,
  );
  const deadlines = [...probations, ...record.deferred.map(({ at }) => at)];
  return deadlines.length > 0 ? Math.min(...deadlines) : undefined;
}

export function unsettle(record: GroupRecord, quietAt: number, now: number): GroupRecord {
  // A group that was quiet while the guard could not look at it has not been changing all that time.
  const hadSettled = Math.max(record.quietAt ?? now, record.rereadAt ?? 0) < now - MISSED_LOOK;
  const unsettledSince = hadSettled ? now : (record.unsettledSince ?? now);
  return { ...record, unsettledSince, quietAt: Math.max(record.quietAt ?? 0, quietAt) };
}

/** Each wait is as long as all before it, from one second up to thirty. */
export function backoff(waitingSince: number, now: number): number {
  return now + Math.min(Math.max(now - waitingSince, SECOND), 30 * SECOND);
}
