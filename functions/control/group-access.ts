import type { Decision } from '../../core/decide/decision.js';
import type { Facts } from '../../core/decide/facts.js';
import type { Observation } from '../../core/decide/observation.js';
import { observe } from '../../core/decide/observe.js';
import { conclude } from '../../core/decide/restore/conclude.js';
import { scheduled } from '../../core/decide/watch/timers.js';
import { type GroupRecord, hasWork, isLeased, leased } from '../../core/model/record.js';
import { BadRequest } from '../../core/payloads/request.js';
import type { Rule } from '../../core/rules/rule.js';
import { SECOND } from '../../core/time.js';
import { FactFinder, sharedFacts } from '../act/facts.js';
import { type Finished, finishWork } from '../act/finish-work.js';
import { newLease, remind, saveRecord } from '../act/save.js';
import { contextOf, type Services } from '../services.js';
import { type Stored, untilWritten } from '../store/objects.js';
import { readRecord } from '../store/records.js';
import { saveSnapshots } from '../store/snapshots.js';

const LEASE = 55 * SECOND;
const WAITS_FOR_LEASE = 15;

/** The guard is writing to the group. Nothing was changed. */
class Busy extends Error {
  override name = 'Busy';
}

export async function observeGroup(services: Services, record: GroupRecord): Promise<Observation> {
  const context = contextOf(services);
  const group = await services.ec2.group(record.groupId);
  if (group) return observe(record, group, context);
  throw new BadRequest(`groupId: EC2 has no group ${record.groupId} in ${services.region}.`);
}

export function requireJudged({ groupId, present }: GroupRecord): void {
  if (present) return;
  throw new BadRequest(`groupId: ${groupId} has no known good yet. It gets one when it settles, or at the next sweep.`);
}

/** Decides on an observation, with whatever facts the decision turns out to need. */
export async function withFacts<Result>(
  services: Services,
  { group }: Observation,
  decide: (facts: Facts) => Result,
): Promise<Result> {
  return new FactFinder(services, group).decide(await sharedFacts(services, group.id, true), decide);
}

/** Decides on a fresh read of the group, and does what was decided. `decide` may run more than once. */
export function changeGroup<Answer>(
  services: Services,
  groupId: string,
  decide: (observation: Observation) => Promise<{ decision?: Decision; answer(finished?: Finished): Answer }>,
): Promise<Answer> {
  return untilWritten(services, groupId, async () => {
    const stored = await whenFree(services, groupId);
    const observation = await observeGroup(services, stored.value);
    const live = observation.group.rules;
    const { decision, answer } = await decide(observation);
    if (!decision) return answer();
    if (stored.value.restore) {
      // The request is valid, so the operator's word replaces a restore that is still waiting. Its alert goes first.
      await carryOut(services, conclude(stored.value, live, contextOf(services), true), stored, live);
      return undefined;
    }
    const finished = await carryOut(services, decision, stored, live);
    return finished && answer(finished);
  });
}

/** `live` is the read that the decision was made on. Undefined if someone else has written the record since. */
export async function carryOut(
  services: Services,
  decision: Decision,
  over: Stored<GroupRecord>,
  live?: Rule[],
): Promise<Finished | undefined> {
  await saveSnapshots(services, decision.snapshots);
  const record = leased(decision.record, newLease(services, LEASE));
  // A request never comes back, and its write may land with no answer. So the guard is reminded of the work first.
  if (record.lease) {
    await remind(services, scheduled(record, services.settings, services.clock.now())).catch((error) =>
      services.log.warn('If this request dies, its work waits for the sweep', { groupId: record.groupId, error }),
    );
  }
  const saved = await saveRecord(services, record, over);
  const finished =
    saved && (hasWork(saved.value) ? await finishWork(services, saved, live) : { stored: saved, alerts: [] });
  if (finished?.sendFailure)
    services.log.error('The guard will send the announcement', { error: finished.sendFailure });
  if (finished) await remind(services, finished.stored.value);
  return finished;
}

export async function whenFree(services: Services, groupId: string): Promise<Stored<GroupRecord>> {
  for (let waits = 0; waits < WAITS_FOR_LEASE; waits++) {
    const stored = await readRecord(services, groupId);
    if (!isLeased(stored.value, services.clock.now())) return stored;
    await services.clock.sleep(200);
  }
  throw new Busy(
    `The guardrail is working on ${groupId} at this moment. Nothing was changed: try again in a few seconds.`,
  );
}
