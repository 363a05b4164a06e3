import { describe, expect, it } from 'vitest';
import { recordSchema } from '../../core/model/record.js';
import { inListOrder } from '../../core/policy/hold-reasons.js';
import { DAY, namesOf } from './cast.js';
import { Scene } from './scene.js';

/** Plays the steps from a day after the first sweep, and then lets the guard come to rest. */
export function play(steps, given = {}) {
  const scene = new Scene(given);
  for (const step of [DAY, steps].flat(Number.POSITIVE_INFINITY)) {
    if (typeof step === 'number') scene.wait(step);
    else step(scene);
  }
  scene.rest();
  return scene;
}

/** What a row may expect. Rules, checks and holds are names with spaces between them. */
function resultOf({ live, added, revoked, alerts, record, order }) {
  const reports = alerts.filter(({ outcome }) => outcome !== 'resolved' && outcome !== 'operator');
  const findings = reports.flatMap((alert) => alert.findings);
  const skipped = (list = []) => Object.fromEntries(list.map(({ rule, cause }) => [namesOf([rule]), cause]));
  return {
    live: namesOf(live),
    added: namesOf(added),
    revoked: namesOf(revoked),
    told: alerts.map(({ outcome, state, severity, ending, flapping, mayBeUnwanted }) =>
      [outcome, state, severity, ending, flapping && 'flapping', mayBeUnwanted && 'unwanted'].filter(Boolean).join(' '),
    ),
    checks: [...new Set(findings.map(({ check }) => check))].sort().join(' '),
    named: namesOf(findings.flatMap(({ rules }) => rules)),
    holds: inListOrder(reports.flatMap(({ holds }) => holds))
      .sort()
      .join(' '),
    wouldRestore: reports.at(-1)?.wouldRestore,
    skipped: skipped(alerts.flatMap(({ changes }) => changes?.skipped ?? [])),
    needsForce: skipped(order?.needsForce),
    incidents: new Set(reports.map(({ incidentId }) => incidentId)).size,
    open: record.incidents.length,
  };
}

/** A row is a sentence, the steps, the result, and what it takes as given beyond the table's own. */
export function table(title, rows, shared = {}) {
  describe(title, () => {
    it.each(rows.map(([sentence, ...row]) => [sentence, row]))('%s', (_, [steps, expected, given]) => {
      const scene = play(steps, { ...shared, ...given });
      const result = resultOf(scene);
      expect(Object.fromEntries(Object.keys(expected).map((key) => [key, result[key]]))).toEqual(expected);

      const lastStates = new Map(scene.alerts.map(({ incidentId, state }) => [incidentId, state]));
      const saidToBeOpen = [...lastStates].filter(([, state]) => state === 'open').map(([id]) => id);
      expect(scene.record.incidents.map(({ id }) => id).sort()).toEqual(saidToBeOpen.sort());
      expect(recordSchema.parse(scene.record)).toEqual(scene.record);
    });
  });
}
