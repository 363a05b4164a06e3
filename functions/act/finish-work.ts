import type { Alert } from '../alerts/alert.js';
import { justDeleted } from '../decide/absence.js';
import { conclude, concludeDeleted } from '../decide/conclude.js';
import type { GroupRecord, Restore } from '../decide/record.js';
import { byOperator, withProgress } from '../decide/restore-progress.js';
import { resumed } from '../decide/resume.js';
import { backoff, MAX_READ_LAG } from '../decide/schedule.js';
import { type Decision, unchanged } from '../decide/snapshot.js';
import type { Rule } from '../rules/rule.js';
import { contextOf, type Services } from '../services.js';
import type { Stored } from '../store/objects.js';
import { isoTime, MINUTE } from '../time.js';
import { applyRestore } from './apply-restore.js';
import { readPauses } from './facts.js';
import { Lease } from './lease.js';
import { sendOutbox } from './outbox.js';
import { RuleWriter } from './rule-writer.js';
import { remind } from './save.js';

const WARN_AFTER = 2 * MINUTE;
const ABOUT_ROOM = ['quota', 'put-back'];

export interface Finished {
  stored: Stored<GroupRecord>;
  /** The outbox, with the alert of a restore that has ended. */
  alerts: Alert[];
  /** Why some of them are still to be sent. */
  sendFailure?: unknown;
}

/**
 * Does what a leased record says is left to do: the restore, its confirmation and the alerts. Each step is recorded
 * before the next begins, so whoever finds the lease run out goes on from there. `live` is the read that the restore was
 * just decided on, if it was.
 */
export async function finishWork(services: Services, stored: Stored<GroupRecord>, live?: Rule[]): Promise<Finished> {
  const lease = new Lease(services, stored);
  const { groupId } = lease.record;
  const logFailure = (error: unknown): void => services.log.warn('Left to the next attempt', { groupId, error });
  // If this function dies, its message only comes back after the queue's time-out. This reminder comes sooner.
  const reminded = remind(services, lease.record).catch(logFailure);
  // An operator's request never comes back, so there the reminder goes before anything else.
  if (lease.record.restore && byOperator(lease.record.restore)) await reminded;
  try {
    if (lease.record.restore) await advanceRestore(services, lease, lease.record.restore, live);
    const alerts = lease.record.outbox;
    const sendFailure = await sendOutbox(services, lease);
    return { stored: lease.stored, alerts, sendFailure };
  } catch (error) {
    await warnIfSlow(services, lease, error).catch(logFailure);
    await lease.amend((record) => unchanged(postponed(record, services.clock.now()))).catch(logFailure);
    await remind(services, lease.record).catch(logFailure);
    throw error;
  } finally {
    await reminded;
  }
}

/** Our own failed calls come back as events. If a retry were due at once, each of those would start another. */
function postponed(record: GroupRecord, now: number): GroupRecord {
  const retryAt = record.restore && backoff(record.restore.decidedAt, now);
  return { ...record, lease: undefined, rereadAt: retryAt ?? record.rereadAt, resendAt: retryAt ?? record.resendAt };
}

async function advanceRestore(services: Services, lease: Lease, decided: Restore, justRead?: Rule[]): Promise<void> {
  const { ec2, clock } = services;
  const { groupId } = lease.record;
  if (decided.writtenAt === undefined) {
    if (justRead) await write(services, lease, decided, justRead);
    else {
      const [group, pauses] = await Promise.all([ec2.group(groupId), readPauses(services, groupId)]);
      if (!group) return lease.amend((record) => withoutGroup(services, record));
      await lease.amend(
        changeRestore((restore, record) => resumed(record, restore, group, pauses, contextOf(services))),
      );
      await write(services, lease, lease.record.restore ?? decided, group.rules);
    }
  }
  const rules = justDeleted(lease.record, clock.now()) ? [] : await ec2.rules(groupId);
  // EC2 answers an unknown group id with an empty list, not an error.
  const live = rules.length > 0 ? rules : (await ec2.group(groupId))?.rules;
  await lease.amend((record) => (live ? conclude(record, live, contextOf(services)) : withoutGroup(services, record)));
}

async function write({ ec2, clock }: Services, lease: Lease, restore: Restore, live: Rule[]): Promise<void> {
  const writer = new RuleWriter(ec2, lease.record.groupId, () => lease.assertHeld());
  try {
    await applyRestore(writer, restore, live);
  } catch (error) {
    // The next attempt goes on from here. An operator's may yet make room for a rule, so it asks again.
    const progress = {
      written: writer.written,
      skipped: writer.skipped.filter(({ cause }) => !byOperator(restore) || !ABOUT_ROOM.includes(cause)),
    };
    if (progress.written.length + progress.skipped.length > 0)
      await lease.amend(changeRestore((latest) => withProgress(latest, progress)));
    throw error;
  }
  await lease.amend(changeRestore((latest) => ({ ...withProgress(latest, writer), writtenAt: clock.now() })));
}

function withoutGroup(services: Services, record: GroupRecord): Decision {
  const context = contextOf(services);
  const absentSince = record.absentSince ?? context.now;
  if (record.restore && (justDeleted(record, context.now) || context.now >= absentSince + MAX_READ_LAG)) {
    return concludeDeleted(record, record.restore, context);
  }
  return unchanged({ ...record, absentSince, rereadAt: backoff(absentSince, context.now) });
}

/** The outage goes on while we retry, so the operator hears of it without waiting for the end. */
async function warnIfSlow({ topic, clock }: Services, lease: Lease, error: unknown): Promise<void> {
  const { restore } = lease.record;
  if (!restore || restore.warned || clock.now() < restore.decidedAt + WARN_AFTER) return;
  const cause = error instanceof Error ? error.name : 'an unknown error';
  const note = `The restore keeps failing (${cause}). It is retried for an hour, or until you pause or accept the group.`;
  const { alert } = restore;
  await topic.publish({ ...alert, outcome: 'failed', time: isoTime(clock.now()), notes: [note, ...alert.notes] });
  await lease.amend(changeRestore((latest) => ({ ...latest, warned: true })));
}

function changeRestore(change: (restore: Restore, record: GroupRecord) => Restore): (record: GroupRecord) => Decision {
  return (record) => unchanged({ ...record, restore: record.restore && change(record.restore, record) });
}
