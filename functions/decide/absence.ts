import { asJudged } from './call-memory.js';
import type { Context } from './context.js';
import { closeProblems } from './problems.js';
import type { GroupRecord } from './record.js';
import { backoff, MAX_READ_LAG, unsettle } from './schedule.js';

/** A successful Delete needs no read to confirm it. Later, a read that still shows the group is believed. */
export function justDeleted({ calls }: GroupRecord, now: number): boolean {
  return calls.some(
    ({ kind, result, notedAt }) => kind === 'delete' && result === 'ok' && now < notedAt + MAX_READ_LAG,
  );
}

/** EC2 gives the same answer for a deleted group and for one that it does not show yet. */
export function judgeAbsence(record: GroupRecord, context: Context): GroupRecord {
  const { now } = context;
  const absentSince = record.absentSince ?? now;
  const successes = record.calls.filter(({ result }) => result === 'ok');
  const mayExist =
    record.goneAt === undefined &&
    (record.knownGood !== undefined || successes.length > 0) &&
    !successes.some(({ kind }) => kind === 'delete');
  if (mayExist && now < absentSince + MAX_READ_LAG) {
    return { ...unsettle(record, now, now), absentSince, rereadAt: backoff(absentSince, now) };
  }
  const closed = closeProblems(record, () => 'deleted', context);
  return { ...asJudged(closed, now), deferred: [], absentSince: undefined, goneAt: record.goneAt ?? now };
}
