import { acceptGroup, acceptIncidents } from '../../core/decide/operator/accept.js';
import { orderForGroup, orderForIncident, orderForSnapshot, orderToUndo } from '../../core/decide/operator/orders.js';
import { beginQuarantine, endQuarantine } from '../../core/decide/operator/quarantine.js';
import { operatorRestore } from '../../core/decide/operator/restore.js';
import { isEmptyDiff } from '../../core/rules/diff.js';
import { SECOND } from '../../core/time.js';
import { rulesNamed } from './cast.js';

// The steps that are not calls to EC2.

export const sweep = (scene) => scene.runGuard(true);

export const fromNowOn = (facts) => (scene) => Object.assign(scene.facts, facts);

const firstIncident = (scene) => scene.alerts[0].incidentId;

const restoring = (orderOf, request) => (scene) => {
  const observation = scene.observe();
  scene.order = orderOf(observation, scene.decisionFacts(), scene);
  if (isEmptyDiff(scene.order.plan)) return;
  scene.carryOut(operatorRestore(observation, scene.order, { action: 'restore', ...request?.(scene) }));
};

const ofIncident = (orderOf, options, undo) =>
  restoring(
    (observation, facts, scene) => {
      const id = firstIncident(scene);
      const stored = scene.alerts.filter((alert) => alert.incidentId === id || alert.operator?.incidentId === id);
      return orderOf(observation, facts, id, stored, options);
    },
    (scene) => ({ incidentId: firstIncident(scene), undo }),
  );

/** "The incident" is that of the first alert. */
export const operator = {
  restoresGroup: (options = {}) => restoring((observation, facts) => orderForGroup(observation, facts, options)),
  restoresIncident: (options = {}) => ofIncident(orderForIncident, options),
  undoesIncident: (options = {}) => ofIncident(orderToUndo, options, true),
  restoresSnapshot: (names, options = {}) =>
    restoring((observation) => orderForSnapshot(observation, { id: 'snapshot', rules: rulesNamed(names) }, options)),
  acceptsGroup: (scene) => scene.carryOut(acceptGroup(scene.observe(), {})),
  acceptsIncident: (scene) =>
    scene.carryOut(acceptIncidents(scene.observe(), [firstIncident(scene)], { action: 'accept' })),
  pauses: (seconds) => (scene) =>
    scene.facts.pauses.push({ groupId: null, from: scene.now, until: scene.now + seconds * SECOND }),
  quarantines:
    ({ keepRules = false } = {}) =>
    (scene) =>
      scene.carryOut(beginQuarantine(scene.observe(), { reason: 'Breach' }, keepRules)),
  releases: (scene) => scene.carryOut(endQuarantine(scene.observe(), scene.record.quarantine, {})),
};
