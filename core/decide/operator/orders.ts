import type { Alert, Skipped } from '../../alerts/alert.js';
import type { Incident } from '../../model/incident.js';
import { byRule, incidentsOf, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import type { Snapshot } from '../../model/snapshot.js';
import { isControllerRule } from '../../policy/checks/comparison.js';
import { inListOrder } from '../../policy/hold-reasons.js';
import type { Diff } from '../../rules/diff.js';
import { among, diffRules, distinct, without } from '../../rules/diff.js';
import type { Direction, Rule } from '../../rules/rule.js';
import { filledDirections } from '../../rules/rule.js';
import { coveredBy } from '../../rules/traffic.js';
import { copyOf } from '../checks/offences.js';
import type { Facts } from '../facts.js';
import { outlook } from '../forecast.js';
import type { Wanted } from '../incidents/force.js';
import { asNamedBy, needingForce, whenNamed } from '../incidents/force.js';
import { onlyCoveredBy, standingOf } from '../incidents/standing.js';
import { knownGood } from '../known-good.js';
import type { Observation } from '../observation.js';

// What an operator's restore is to write. It enters the judgement at step 6, where only `force.ts` withholds anything.

export interface RestoreOrder {
  plan: Diff;
  /** The rules that the plan leaves out, and that `force` would add. */
  needsForce: Skipped[];
  /** It leaves such rules out. */
  isCareful?: boolean;
  /** The state that the group is to equal. */
  target?: Rule[];
  /** Directions that the revokes must not leave empty. */
  keepFilled: Direction[];
  /** What was asked for, to complete "An operator asked to …". */
  what: string;
}

interface Options {
  keepExtra?: boolean;
  force?: boolean;
  /** The group is one of many that nobody has looked at, so a rule that someone closed twice stays out as well. */
  inBulk?: boolean;
}

/** The load balancer controller's rules are left to it, in the group and in the snapshot. */
export function orderForSnapshot(
  { group }: Observation,
  { id, rules }: Snapshot,
  { keepExtra }: Options,
): RestoreOrder {
  const plan = differenceTo(rules, group.rules);
  const what = `restore snapshot ${id}`;
  if (keepExtra)
    return { plan: { added: plan.added, removed: [], redescribed: [] }, needsForce: [], keepFilled: [], what };
  return { plan, needsForce: [], target: rules, keepFilled: filledDirections(rules), what };
}

export function differenceTo(target: readonly Rule[], live: readonly Rule[]): Diff {
  const { added, removed, redescribed } = diffRules(live, target);
  const ours = (rule: Rule): boolean => !isControllerRule(rule);
  return {
    added: added.filter(ours),
    removed: removed.filter(ours),
    redescribed: redescribed.filter(({ from }) => ours(from)),
  };
}

/** Adds what the known good and the open incidents lack, and revokes what the incidents name as offending. */
export function orderForGroup(observation: Observation, facts: Facts, options: Options): RestoreOrder {
  const { record } = outlook(observation, facts);
  const { now } = observation.context;
  const offending = offendingRules(record, record.incidents, observation);
  const isOnlyCovered = onlyCoveredBy(offending, record);
  const wanted = record.removals.filter(
    (removal) => removal.leavesAt > now || removal.incidentId || isOnlyCovered(removal),
  );
  return order(observation, facts, { wanted, revoke: offending, what: 'restore the known good' }, options);
}

/** Undoes one incident. `alerts` is what was told of it, oldest first, and is all that is left of one that has ended. */
export function orderForIncident(
  observation: Observation,
  facts: Facts,
  incidentId: string,
  alerts: readonly Alert[],
  options: Options,
): RestoreOrder {
  const { record } = outlook(observation, facts);
  const what = `undo incident ${incidentId}`;
  const incident = record.incidents.find(({ id }) => id === incidentId);
  const own = alerts.filter((alert) => alert.incidentId === incidentId);
  const revoke = incident
    ? offendingRules(record, [incident], observation)
    : (own.findLast(({ findings }) => findings.length > 0)?.extra ?? []);
  const isOnlyCovered = onlyCoveredBy(revoke, record);
  const known = record.removals.filter(
    (removal) => incidentsOf(removal).includes(incidentId) || isOnlyCovered(removal),
  );
  if (incident)
    return order(
      observation,
      facts,
      { wanted: known.map((removal) => asNamedBy(incidentId, removal)), revoke, what },
      options,
    );

  const last = own.findLast(({ mayBeUnwanted }) => !mayBeUnwanted);
  const isCoveredByOffender = coveredBy(among(observation.group.rules, revoke));
  const named = distinct([
    ...(last?.missing ?? []),
    ...(last?.leftOut ?? []),
    ...own.flatMap(({ missing = [] }) => missing).filter(isCoveredByOffender),
    ...alerts.flatMap(({ operator, changes }) => (operator?.undo && changes?.revoked) || []),
  ]);
  const everSkipped = own.flatMap(({ needsForce = [] }) => needsForce);
  const [removalOf, skipped] = [byRule(record.removals), byRule(everSkipped)];
  const wanted = without(named, rulesOf(known)).map((rule): Wanted => {
    const { cause = '' } = skipped(rule) ?? {};
    const { keptOut = [], dropped } = removalOf(rule) ?? {};
    return {
      rule,
      keptOut: inListOrder([...whenNamed(keptOut), cause]),
      dropped: dropped || cause === 'left-out',
      excused: cause === 'intended',
      mayBeSuperseded: cause === 'unknown-caller',
    };
  });
  return order(observation, facts, { wanted: [...known, ...wanted], revoke, what }, options);
}

/** Reverses what was written for an incident since its last undo. A rule that has another id by now is somebody's newer one. */
export function orderToUndo(
  observation: Observation,
  facts: Facts,
  incidentId: string,
  alerts: readonly Alert[],
  options: Options,
): RestoreOrder {
  const written = alerts
    .filter(({ operator, incidentId: id }) => !operator?.undo || id === incidentId)
    .flatMap(({ changes }) => changes ?? []);
  const ours = new Set(written.flatMap(({ added }) => added.map(copyOf)));
  const wanted = distinct(written.flatMap(({ revoked }) => revoked)).map((rule) => ({ rule, keptOut: [] }));
  const revoke = observation.group.rules.filter((rule) => ours.has(copyOf(rule)));
  const undo = order(
    observation,
    facts,
    { wanted, revoke, what: `reverse the restore of incident ${incidentId}` },
    options,
  );
  // Revoking what took an offending rule's place, while that rule stays out, would leave the traffic with neither.
  const blocked = new Set(undo.needsForce.map(({ rule }) => rule.direction));
  return {
    ...undo,
    plan: { ...undo.plan, removed: undo.plan.removed.filter(({ direction }) => !blocked.has(direction)) },
    keepFilled: [],
  };
}

function offendingRules(record: GroupRecord, incidents: readonly Incident[], { policy }: Observation): Rule[] {
  return incidents.flatMap((incident) => standingOf(incident, record, policy).offending);
}

function order(
  { record, group, policy, context, isLive }: Observation,
  { lookups }: Facts,
  { wanted, revoke, what }: { wanted: readonly Wanted[]; revoke: readonly Rule[]; what: string },
  { keepExtra, force, inBulk }: Options,
): RestoreOrder {
  const missing = wanted.filter(({ rule }) => !isLive(rule));
  const needsForce = force ? [] : needingForce(missing, policy, lookups.prefixLists, inBulk ? ['repeated'] : []);
  return {
    plan: {
      added: without(rulesOf(missing), rulesOf(needsForce)),
      removed: keepExtra ? [] : among(group.rules, revoke),
      redescribed: [],
    },
    needsForce,
    isCareful: !force,
    keepFilled: filledDirections([...knownGood(record, context.now), ...rulesOf(missing)]),
    what,
  };
}
