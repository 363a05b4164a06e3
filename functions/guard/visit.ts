import { finishWork } from '../act/finish-work.js';
import { isLeased, leased, remind, saveRecord } from '../act/save.js';
import { noteCalls } from '../decide/note-calls.js';
import { type GroupRecord, hasWork } from '../decide/record.js';
import { nextLook, nextRead } from '../decide/schedule.js';
import { contextOf, type Services } from '../services.js';
import { untilWritten } from '../store/objects.js';
import { readRecord } from '../store/records.js';
import { SECOND } from '../time.js';
import type { Call } from '../trail/call.js';
import { GroupReader } from './group-reader.js';
import { look } from './look.js';

const LEASE = 20 * SECOND;

/** What one batch holds about one group. */
export interface News {
  calls: Call[];
  /** The times that its reminders were sent for. */
  remindedOf: number[];
  /** The sweep found that the group differs from its record. */
  lookNow: boolean;
  /** An earlier attempt may have died before it sent its reminder. */
  redelivered: boolean;
}

/** Notes the calls, does whatever is due, and leaves a reminder for what is not due yet. */
export async function visit(services: Services, groupId: string, news: News): Promise<void> {
  let { calls, lookNow } = news;
  let stored = await readRecord(services, groupId);
  // Whoever set this time sends its reminder.
  let setByOthers = stored.value.dueAt;
  let hasActed = false;
  const reader = new GroupReader(services);

  await untilWritten(services, groupId, async (isFirst) => {
    if (!isFirst) {
      stored = await readRecord(services, groupId);
      // A write that seems to have lost may be our own, with only its answer lost. If our calls are not there, it was not.
      const noted = new Set(stored.value.calls.map(({ id }) => id));
      if (!hasActed && !calls.some(({ id }) => noted.has(id))) setByOthers = stored.value.dueAt;
    }
    for (;;) {
      const noted = noteCalls(stored.value, calls, contextOf(services));
      const due = whatIsDue(services, noted, lookNow);
      if (!due) {
        const saved = noted === stored.value ? stored : await saveRecord(services, noted, stored);
        stored = saved ?? stored;
        return saved;
      }
      hasActed = true;
      const { record, live } =
        due === 'look' ? await look(services, noted, () => reader.read(noted, lookNow)) : { record: noted };
      const saved = await saveRecord(services, leased(services, record, LEASE), stored);
      if (!saved) return undefined;
      [calls, lookNow, stored] = [[], false, saved];
      if (!hasWork(record)) return stored;
      const finished = await finishWork(services, saved, live);
      if (finished.sendFailure) throw finished.sendFailure;
      stored = finished.stored;
    }
  });

  const { dueAt, lease } = stored.value;
  // A reminder comes before its own time when that is further off than SQS can delay a message.
  const cameEarly = dueAt !== undefined && news.remindedOf.includes(dueAt);
  // The lease's holder may be an operator's request that has died, and that never comes back.
  const leftToAnother = lease !== undefined && news.calls.length > 0;
  if (dueAt !== setByOthers || cameEarly || leftToAnother || news.redelivered) await remind(services, stored.value);
  // The message keeps failing for as long as the alert does, so that it ends in the dead letters and raises the alarm.
  if (news.redelivered && stored.value.outbox.length > 0 && stored.value.resendAt !== undefined) {
    throw new Error(`An alert about ${groupId} has still not been sent.`);
  }
}

function whatIsDue({ settings, clock }: Services, record: GroupRecord, lookNow: boolean): 'look' | 'work' | undefined {
  const now = clock.now();
  const hasCome = (time: number | undefined): boolean => time !== undefined && time <= now;
  if (isLeased(record, now)) return undefined;
  const asked = lookNow && record.unsettledSince === undefined;
  if (!record.restore && (asked || hasCome(nextRead(record, settings, now)))) return 'look';
  return hasCome(nextLook(record, settings, now)) ? 'work' : undefined;
}
