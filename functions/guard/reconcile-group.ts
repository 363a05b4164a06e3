import { noteCalls } from '../../core/decide/note-calls.js';
import { hasNewsForLedger } from '../../core/decide/unexplained.js';
import { needsReminder, type Received } from '../../core/decide/watch/reminder.js';
import { whatIsDue } from '../../core/decide/watch/schedule.js';
import { type GroupRecord, hasWork, leased } from '../../core/model/record.js';
import { SECOND } from '../../core/time.js';
import { finishWork } from '../act/finish-work.js';
import { readAndJudge } from '../act/read-and-judge.js';
import { newLease, remind, saveRecord } from '../act/save.js';
import { contextOf, type Services } from '../services.js';
import { untilWritten } from '../store/objects.js';
import { readRecord } from '../store/records.js';
import { GroupReader } from './group-reader.js';

/** The guard's time-out. */
const LEASE = 30 * SECOND;

/** Notes the calls, does whatever is due, and leaves a reminder for what is not due yet. */
export async function reconcileGroup(services: Services, groupId: string, news: Received): Promise<void> {
  const { settings, clock } = services;
  const reader = new GroupReader(services);
  const found: GroupRecord[] = [];
  let { calls, readNow } = news;
  let [hasActed, hasLeased] = [false, false];

  const left = await untilWritten(services, groupId, async () => {
    let stored = await readRecord(services, groupId);
    if (!hasActed) found.push(stored.value);
    for (;;) {
      const noted = noteCalls(stored.value, calls, contextOf(services), news.inBacklog);
      const due = whatIsDue(noted, readNow, settings, clock.now());
      if (!due) return noted === stored.value ? stored : saveRecord(services, noted, stored);
      hasActed = true;
      const { record, live } =
        due === 'read' ? await readAndJudge(services, noted, () => reader.read(noted, readNow)) : { record: noted };
      const saved = await saveRecord(services, leased(record, newLease(services, LEASE)), stored);
      if (!saved) return undefined;
      [calls, readNow] = [[], false];
      if (!hasWork(record)) return saved;
      hasLeased = true;
      const finished = await finishWork(services, saved, live);
      if (finished.sendFailure) throw finished.sendFailure;
      stored = finished.stored;
    }
  });

  // A lease moves `dueAt`, and its end may move it back. Whoever came again meanwhile saw only the lease's time.
  if (hasLeased || needsReminder(news, found, left.value)) await remind(services, left.value);
  if (hasNewsForLedger(found[0], left.value, news.redelivered))
    await services.ledger.send({ type: 'unexplained', groupId }, 0);
}
