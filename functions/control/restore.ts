import pMap from 'p-map';
import type { Alert } from '../../core/alerts/alert.js';
import { forceLine } from '../../core/alerts/commands.js';
import { orNothing } from '../../core/decide/blank-alert.js';
import type { Decision } from '../../core/decide/decision.js';
import { knownGood } from '../../core/decide/known-good.js';
import type { Observation } from '../../core/decide/observation.js';
import { acceptGroup } from '../../core/decide/operator/accept.js';
import type { RestoreOrder } from '../../core/decide/operator/orders.js';
import {
  differenceTo,
  orderForGroup,
  orderForIncident,
  orderForSnapshot,
  orderToUndo,
} from '../../core/decide/operator/orders.js';
import { operatorRestore } from '../../core/decide/operator/restore.js';
import { restoreOutcome } from '../../core/decide/restore/progress.js';
import type { GroupRecord } from '../../core/model/record.js';
import { standingQuarantine } from '../../core/model/record.js';
import type { Snapshot } from '../../core/model/snapshot.js';
import type { RequestFor } from '../../core/payloads/request.js';
import { BadRequest, MAX_GROUPS_PER_RESTORE } from '../../core/payloads/request.js';
import { isEmptyDiff } from '../../core/rules/diff.js';
import type { Finished } from '../act/finish-work.js';
import type { Services } from '../services.js';
import { S3_CONCURRENCY } from '../store/objects.js';
import { openGroupIds, recordIndex } from '../store/record-index.js';
import { readRecord } from '../store/records.js';
import type { GroupRestore, RestoreOfMany } from './answers.js';
import { overallOutcome } from './answers.js';
import { findIncident } from './find-incident.js';
import { latestSnapshot, snapshotAt, snapshotById } from './find-snapshot.js';
import { changeGroup, observeGroup, requireJudged, withFacts } from './group-access.js';
import { forGroups, groupsAfter } from './many-groups.js';

type Request = RequestFor<'restore'>;

/** What one group is to go back to. With neither, it is the known good. */
interface Target {
  snapshot?: Snapshot;
  incident?: { id: string; alerts: Alert[] };
  inBulk?: boolean;
}

export async function restore(
  services: Services,
  request: Request,
  timeLeft: number,
): Promise<GroupRestore | RestoreOfMany> {
  const { groupId, incidentId, nextToken } = request;
  if (groupId)
    return restoreGroup(services, groupId, request, { snapshot: await snapshotOf(services, groupId, request) });
  const found = incidentId ? await findIncident(services, incidentId) : undefined;
  if (incidentId && found && 'groupId' in found) {
    return restoreGroup(services, found.groupId, request, { incident: { id: incidentId, alerts: found.alerts } });
  }
  if (request.undo)
    throw new BadRequest("undo: a digest changed nothing by itself. Give the id of one group's incident.");

  const open = request.groupIds ?? openGroupIds(await recordIndex(services));
  const groupIds = groupsAfter(open, nextToken).filter(
    (id) => !found || ('digestOf' in found && found.digestOf.has(id)),
  );
  // Every target is found first, so that one mistyped id changes no group.
  const first = groupIds.slice(0, MAX_GROUPS_PER_RESTORE);
  const snapshots = await pMap(first, (id) => snapshotOf(services, id, request), { concurrency: S3_CONCURRENCY });
  const page = await forGroups(services, { groupIds, timeLeft }, (id) =>
    restoreGroup(services, id, request, { snapshot: snapshots[first.indexOf(id)], inBulk: !request.groupIds }).catch(
      (error: Error): GroupRestore => ({ outcome: 'failed', groupId: id, message: error.message }),
    ),
  );
  return { outcome: overallOutcome(page.results), ...page };
}

async function snapshotOf(
  services: Services,
  groupId: string,
  { snapshot, at, groupIds }: Request,
): Promise<Snapshot | undefined> {
  if (snapshot) return snapshotById(services, groupId, snapshot, 'snapshot');
  if (at) return snapshotAt(services, groupId, at, 'at');
  if (groupIds) requireJudged((await readRecord(services, groupId)).value);
}

async function restoreGroup(
  services: Services,
  groupId: string,
  request: Request,
  target: Target,
): Promise<GroupRestore> {
  const { snapshot, incident } = target;
  const { reason, operator: by, undo } = request;
  const about = (
    { group }: Observation,
    { plan, needsForce }: RestoreOrder,
    incidentId = incident?.id,
  ): Omit<GroupRestore, 'outcome'> => ({
    groupId,
    groupName: group.name,
    target: snapshot?.id ?? incident?.id ?? 'known-good',
    plan,
    needsForce: orNothing(needsForce),
    forceCommand:
      needsForce.length > 0
        ? forceLine(services.region, incidentId ? { incidentId } : { groupId }, request)
        : undefined,
  });
  const noChange = async (observation: Observation, order: RestoreOrder): Promise<GroupRestore> => {
    const differs = ({ rules }: Snapshot): boolean => !isEmptyDiff(differenceTo(rules, observation.group.rules));
    const latestDifferent = await latestSnapshot(services, groupId, differs);
    return {
      outcome: 'no-change',
      ...about(observation, order),
      stillOpen: stillOpen(observation.record),
      latestDifferent,
    };
  };

  if (request.dryRun) {
    const observation = await observeGroup(services, (await readRecord(services, groupId)).value);
    const order = await orderFor(services, observation, request, target);
    return isEmptyDiff(order.plan)
      ? noChange(observation, order)
      : { outcome: 'dry-run', ...about(observation, order) };
  }
  return changeGroup(services, groupId, async (observation) => {
    const order = await orderFor(services, observation, request, target);
    if (!isEmptyDiff(order.plan)) {
      const decision = operatorRestore(
        observation,
        order,
        { action: 'restore', reason, by, incidentId: incident?.id, undo },
        snapshot?.id,
      );
      // The restore may end the group's incidents, and then only its announcement remembers what it skipped.
      const remembering = incident?.id ?? decision.record.restore?.alert.incidentId;
      return {
        decision,
        answer: (finished): GroupRestore => ({
          ...resultOf(decision, finished),
          ...about(observation, order, remembering),
        }),
      };
    }
    // The group is the state that was asked for, so the known good must not go on differing from it.
    const { record, group, context } = observation;
    const isAccepted =
      order.target && !isEmptyDiff({ ...differenceTo(knownGood(record, context.now), group.rules), redescribed: [] });
    const answer = await noChange(observation, order);
    return isAccepted
      ? { decision: acceptGroup(observation, { reason, by }), answer: () => ({ ...answer, stillOpen: undefined }) }
      : { answer: () => answer };
  });
}

async function orderFor(
  services: Services,
  observation: Observation,
  { keepExtra, force, undo }: Request,
  { snapshot, incident, inBulk }: Target,
): Promise<RestoreOrder> {
  const { record } = observation;
  if (standingQuarantine(record))
    throw new BadRequest(`groupId: ${record.groupId} is in quarantine, so no restore touches it. Release it first.`);
  const options = { keepExtra, force, inBulk };
  if (snapshot) return orderForSnapshot(observation, snapshot, options);
  requireJudged(record);
  return withFacts(services, observation, (facts) =>
    incident
      ? (undo ? orderToUndo : orderForIncident)(observation, facts, incident.id, incident.alerts, options)
      : orderForGroup(observation, facts, options),
  );
}

function stillOpen({ incidents }: GroupRecord): string[] | undefined {
  return orNothing(incidents.map(({ id }) => id));
}

export function resultOf({ record }: Decision, finished: Finished | undefined): Omit<GroupRestore, 'groupId'> {
  const draft = record.restore?.alert;
  const incidentId = draft?.incidentId;
  const alert = finished?.alerts.find((each) => each.incidentId === incidentId);
  if (!finished || !alert?.changes) {
    const message = 'EC2 took the calls, but its reads do not show them yet. An alert will confirm the result.';
    return { outcome: 'pending', incidentId, snapshotBefore: draft?.snapshotBefore ?? undefined, message };
  }
  const { changes, snapshotBefore, snapshotAfter } = alert;
  return {
    outcome: restoreOutcome(changes),
    changes,
    incidentId,
    stillOpen: stillOpen(finished.stored.value),
    snapshotBefore: snapshotBefore ?? undefined,
    snapshotAfter: snapshotAfter ?? undefined,
  };
}
