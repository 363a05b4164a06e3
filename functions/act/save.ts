import { type GroupRecord, hasWork } from '../decide/record.js';
import { nextLook } from '../decide/schedule.js';
import type { Services } from '../services.js';
import { type Stored, write } from '../store/objects.js';
import { recordSlot } from '../store/records.js';
import { SECOND } from '../time.js';

export function scheduled({ settings, clock }: Services, record: GroupRecord): GroupRecord {
  return { ...record, dueAt: nextLook(record, settings, clock.now()) };
}

/** Undefined if someone else has written the record since it was read. */
export function saveRecord(
  services: Services,
  record: GroupRecord,
  over: Stored<GroupRecord>,
): Promise<Stored<GroupRecord> | undefined> {
  return write(services, recordSlot(record.groupId).key, scheduled(services, record), over.etag);
}

/** The write that records work also takes the lease on it, so whoever decided is the one who acts. */
export function leased({ clock }: Services, record: GroupRecord, duration: number): GroupRecord {
  return {
    ...record,
    lease: hasWork(record) ? { holder: crypto.randomUUID(), until: clock.now() + duration } : undefined,
  };
}

export function isLeased({ lease }: GroupRecord, now: number): boolean {
  return lease !== undefined && lease.until > now;
}

/** Whoever moves a record's `dueAt` sends this afterwards. The reminder for the earlier time is then dropped. */
export async function remind({ queue, clock }: Services, { groupId, dueAt }: GroupRecord): Promise<void> {
  if (dueAt !== undefined)
    await queue.send({ type: 'look', groupId, dueAt }, Math.max(0, Math.ceil((dueAt - clock.now()) / SECOND)));
}
