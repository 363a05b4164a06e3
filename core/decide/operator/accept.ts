import type { Alert, Ending, Operator, Stated } from '../../alerts/alert.js';
import type { Incident } from '../../model/incident.js';
import { incidentsOf, type Removal, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import { ruleKey, ruleKeys } from '../../rules/rule.js';
import { asJudged } from '../as-judged.js';
import { blankAlert } from '../blank-alert.js';
import type { Decision } from '../decision.js';
import { endIncidents } from '../incidents/endings.js';
import { asOriginal, knownGood } from '../known-good.js';
import type { Observation } from '../observation.js';
import { SnapshotBatch } from '../snapshot-batch.js';
import { announced } from '../tell/draft-alert.js';
import { withJudgement } from '../tell/reasons.js';
import { judgedWhileChanging, operatorActed } from '../watch/timers.js';

/** The group as it stands becomes the known good. The last snapshot of the decision holds it. */
export function acceptGroup(observation: Observation, stated: Stated): Decision {
  const { record, present, context } = observation;
  const ending = { ...record, present: asOriginal(present), removals: observation.removals };
  const { record: ended, snapshots } = accept(observation, ending, { action: 'accept', ...stated }, () => true);
  const judged = judgedWhileChanging(asJudged(ended, context.now), record.watch, context.now);
  return { snapshots, record: { ...operatorActed(judged, context.settings, context.now), removals: [] } };
}

/** Only what these incidents name is accepted. Any other change is still judged. */
export function acceptIncidents(observation: Observation, ids: readonly string[], operator: Operator): Decision {
  const { record, context } = observation;
  const isAccepted = (removal: Removal): boolean =>
    !!removal.incidentId && incidentsOf(removal).every((id) => ids.includes(id));
  const accepted = ruleKeys(rulesOf(record.removals.filter(isAccepted)));
  const { record: ended, snapshots } = accept(observation, record, operator, ({ id }) => ids.includes(id));
  const removals = ended.removals.filter(({ rule }) => !accepted.has(ruleKey(rule)));
  return { snapshots, record: operatorActed({ ...ended, removals }, context.settings, context.now) };
}

function accept(
  { record, group, context }: Observation,
  ending: GroupRecord,
  operator: Operator,
  ends: (incident: Incident) => boolean,
): Decision {
  const batch = new SnapshotBatch(record, context.now);
  const snapshotBefore = batch.take('known-good', knownGood(record, context.now));
  const snapshot = batch.take('accept', group.rules);
  const note = `An operator accepted ${operator.incidentId ? `incident ${operator.incidentId}` : 'the group as it stands'}.`;
  const alert: Alert = {
    ...blankAlert(context, 'operator', snapshot, record),
    operator,
    snapshotBefore,
    snapshotAfter: snapshot,
    notes: [note],
  };
  const withAlert = withJudgement(announced(ending, alert), { result: 'operator', reason: note }, context.now);
  const endingOf = (incident: Incident): Ending | undefined => (ends(incident) ? 'accepted' : undefined);
  return batch.close(endIncidents(withAlert, context, { endingOf, snapshot }));
}
