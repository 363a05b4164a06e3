import type { Alert } from '../../core/alerts/alert.js';
import { justDeleted } from '../../core/decide/absence.js';
import { type Decision, unchanged } from '../../core/decide/decision.js';
import { slowRestoreNotice } from '../../core/decide/notices.js';
import { observe } from '../../core/decide/observe.js';
import { conclude, concludeWithoutGroup } from '../../core/decide/restore/conclude.js';
import { isPremature, remainderOf } from '../../core/decide/restore/interrupted.js';
import { isOvertaken, progressToKeep, withProgress } from '../../core/decide/restore/progress.js';
import { workFailed } from '../../core/decide/watch/timers.js';
import type { GroupRecord, Restore } from '../../core/model/record.js';
import { isLeased } from '../../core/model/record.js';
import type { Rule } from '../../core/rules/rule.js';
import { contextOf, type Services } from '../services.js';
import type { Stored } from '../store/objects.js';
import { applyRestore } from './apply-restore.js';
import { FactFinder, sharedFacts } from './facts.js';
import { Lease } from './lease.js';
import { sendOutbox } from './outbox.js';
import { publish } from './publisher.js';
import { RuleWriter } from './rule-writer.js';
import { remind } from './save.js';

export interface Finished {
  stored: Stored<GroupRecord>;
  /** The outbox, with the alert of a restore that has ended. */
  alerts: Alert[];
  /** Why some of them are still to be sent. */
  sendFailure?: unknown;
}

class Overtaken extends Error {
  override name = 'Overtaken';
  constructor(groupId: string) {
    super(`Someone has added other rules to ${groupId} since the restore was decided. The next attempt weighs them.`);
  }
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
  try {
    if (lease.record.restore) await advanceRestore(services, lease, lease.record.restore, live);
    const alerts = lease.record.outbox;
    const sendFailure = await sendOutbox(services, lease);
    return { stored: lease.stored, alerts, sendFailure };
  } catch (error) {
    await warnIfSlow(services, lease, error).catch(logFailure);
    await lease
      .amend((record) => unchanged({ ...workFailed(record, services.clock.now()), lease: undefined }))
      .catch(logFailure);
    await remind(services, lease.record).catch(logFailure);
    throw error;
  } finally {
    await reminded;
  }
}

async function advanceRestore(services: Services, lease: Lease, decided: Restore, justRead?: Rule[]): Promise<void> {
  const { ec2, clock } = services;
  const { groupId } = lease.record;
  if (decided.writtenAt === undefined) {
    if (justRead) await write(services, lease, decided, justRead);
    else {
      const [group, shared] = await Promise.all([ec2.group(groupId), sharedFacts(services, groupId, true)]);
      if (!group) return lease.amend((record) => concludeWithoutGroup(record, contextOf(services)));
      const finder = new FactFinder(services, group);
      let isWaiting = false;
      await lease.amend(async (record) => {
        const observation = observe(record, group, contextOf(services));
        // It took its place in the breaker when it was decided.
        const facts = { ...shared, breaker: 'closed' as const };
        const restore = await finder.decide(
          facts,
          (found) => record.restore && remainderOf(observation, record.restore, found),
        );
        isWaiting = !!restore && isPremature(restore, decided, clock.now());
        return unchanged(isWaiting ? workFailed(record, clock.now()) : { ...record, restore });
      });
      if (isWaiting) return;
      await write(services, lease, lease.record.restore ?? decided, group.rules);
    }
  }
  const rules = justDeleted(lease.record, clock.now()) ? [] : await ec2.rules(groupId);
  // EC2 answers an unknown group id with an empty list, not an error.
  const live = rules.length > 0 ? rules : (await ec2.group(groupId))?.rules;
  await lease.amend((record) =>
    live ? conclude(record, live, contextOf(services)) : concludeWithoutGroup(record, contextOf(services)),
  );
}

async function write({ ec2, clock }: Services, lease: Lease, restore: Restore, live: Rule[]): Promise<void> {
  const writer = new RuleWriter(ec2, lease.record.groupId, {
    beforeWrite: () => lease.assertHeld(),
    afterRead: (now) => {
      if (isOvertaken(restore, live, now)) throw new Overtaken(lease.record.groupId);
    },
  });
  try {
    await applyRestore(writer, restore, live);
  } catch (error) {
    const progress = progressToKeep(restore, writer);
    if (progress) await lease.amend(changeRestore((latest) => withProgress(latest, progress)));
    throw error;
  }
  await lease.amend(changeRestore((latest) => ({ ...withProgress(latest, writer), writtenAt: clock.now() })));
}

async function warnIfSlow(services: Services, lease: Lease, error: unknown): Promise<void> {
  const cause = error instanceof Error ? error.name : 'an unknown error';
  const notice = slowRestoreNotice(lease.record.restore, cause, services.clock.now());
  // Whoever has the lease by now may have sent the last word.
  if (!notice || !isLeased(lease.record, services.clock.now())) return;
  await publish(services, notice);
  await lease.amend(changeRestore((latest) => ({ ...latest, warned: true })));
}

function changeRestore(change: (restore: Restore, record: GroupRecord) => Restore): (record: GroupRecord) => Decision {
  return (record) => unchanged({ ...record, restore: record.restore && change(record.restore, record) });
}
