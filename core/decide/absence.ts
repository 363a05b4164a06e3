import type { GroupRecord } from '../model/record.js';
import { asJudged } from './as-judged.js';
import type { Context } from './context.js';
import { endIncidents } from './incidents/endings.js';
import { withUnexplainedDeletion } from './unexplained.js';
import { MAX_READ_LAG } from './watch/schedule.js';
import { groupDoubted, groupGone } from './watch/timers.js';

/** A successful Delete needs no read to confirm it. Later, a read that still shows the group is believed. */
export function justDeleted({ calls }: GroupRecord, now: number): boolean {
  return calls.some(
    ({ kind, result, notedAt }) => kind === 'delete' && result === 'ok' && now < notedAt + MAX_READ_LAG,
  );
}

/** EC2 gives the same answer for a deleted group and for one that it does not show yet. */
export function judgeAbsence(record: GroupRecord, context: Context): GroupRecord {
  const { now } = context;
  const successes = record.calls.filter(({ result }) => result === 'ok');
  const mayExist =
    (record.present !== undefined || successes.length > 0) && !successes.some(({ kind }) => kind === 'delete');
  if (mayExist && mayBeLag(record, now)) return groupDoubted(record, now);
  const ended = endIncidents(record, context, { endingOf: () => 'deleted' });
  const isNews = mayExist && record.watch.absence?.state !== 'gone';
  const noted = isNews ? withUnexplainedDeletion(ended, now) : ended;
  return groupGone(asJudged({ ...noted, quarantine: undefined }, now), now);
}

/** EC2 has not denied the group for longer than its reads can lag. */
export function mayBeLag({ watch: { absence } }: GroupRecord, now: number): boolean {
  return !absence || (absence.state === 'doubted' && now < absence.since + MAX_READ_LAG);
}
