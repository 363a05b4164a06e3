import { judgeAbsence, justDeleted } from '../../core/decide/absence.js';
import type { Context } from '../../core/decide/context.js';
import { judge } from '../../core/decide/judge.js';
import { canWaitForFacts, observe } from '../../core/decide/observe.js';
import { recovered } from '../../core/decide/recovery.js';
import { storedAgain } from '../../core/decide/snapshot-batch.js';
import type { GroupRecord } from '../../core/model/record.js';
import { wasCreated } from '../../core/model/record.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { Group } from '../../core/rules/group.js';
import { groupInfo } from '../../core/rules/group.js';
import type { Rule } from '../../core/rules/rule.js';
import { contextOf, type Services } from '../services.js';
import { readSnapshot, saveSnapshots, snapshotIds } from '../store/snapshots.js';
import { reservePlace } from './breaker.js';
import { FactFinder, sharedFacts } from './facts.js';
import { reportUnreadable } from './unreadable.js';

/** Reads a group and decides. Gives the record to store, whose snapshots are stored already, and the rules read. */
export async function readAndJudge(
  services: Services,
  noted: GroupRecord,
  read: () => Promise<Group | undefined>,
): Promise<{ record: GroupRecord; live?: Rule[] }> {
  const { groupId } = noted;
  // The time is taken before the read, so that nothing is thought to have settled that had not.
  const context = contextOf(services);
  if (justDeleted(noted, context.now)) return { record: await withoutGroup(services, noted, context) };
  const [group, shared] = await Promise.all([read(), sharedFacts(services, groupId, !!noted.present)]);
  if (!group) return { record: await withoutGroup(services, noted, context) };

  const mayHaveVanished = !noted.present && shared.firstSweepDone && !wasCreated(noted);
  const known = mayHaveVanished
    ? recovered(noted, groupInfo(group), await latestSnapshots(services, groupId), context)
    : noted;
  const observation = observe(known, group, context);
  const finder = new FactFinder(services, group, canWaitForFacts(observation));
  let decision = await finder.decide(shared, (facts) => judge(observation, facts));
  const [mayGoAhead] = await Promise.all([
    !decision.record.restore || reservePlace(services, groupId, shared.storedBreaker),
    saveSnapshots(services, decision.snapshots),
  ]);
  if (!mayGoAhead) {
    decision = await finder.decide({ ...shared, breaker: 'open' }, (facts) => judge(observation, facts));
    await saveSnapshots(services, decision.snapshots);
  }
  const { judgements, watch } = decision.record;
  services.log.info('Read a group', {
    groupId,
    readiness: observation.readiness,
    delay: watch.delay?.reason,
    rules: group.rules.length,
    judgement: judgements.findLast((each) => !noted.judgements.includes(each)),
  });
  return { record: decision.record, live: group.rules };
}

/** A deleted group's last state ends like any other, and is kept for as long. */
async function withoutGroup(services: Services, noted: GroupRecord, context: Context): Promise<GroupRecord> {
  const record = judgeAbsence(noted, context);
  const hasJustGone = record.watch.absence?.state === 'gone' && noted.watch.absence?.state !== 'gone';
  if (hasJustGone) await saveSnapshots(services, storedAgain(noted, context.now));
  return record;
}

async function latestSnapshots(services: Services, groupId: string): Promise<Snapshot[]> {
  const ids = await snapshotIds(services, groupId, { limit: 3 });
  const read = ids.map((id) => readSnapshot(services, groupId, id).catch((error) => reportUnreadable(services, error)));
  return (await Promise.all(read)).filter((snapshot) => snapshot !== undefined);
}
