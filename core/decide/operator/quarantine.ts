import type { Alert, Ending, Stated } from '../../alerts/alert.js';
import type { Incident } from '../../model/incident.js';
import type { GroupRecord, Quarantine, Restore } from '../../model/record.js';
import { standingQuarantine } from '../../model/record.js';
import type { Finding } from '../../policy/finding.js';
import { blankAlert } from '../blank-alert.js';
import { copyOf } from '../checks/offences.js';
import type { Decision } from '../decision.js';
import { unchanged } from '../decision.js';
import { endIncidents } from '../incidents/endings.js';
import { asOriginal } from '../known-good.js';
import type { Observation } from '../observation.js';
import { SnapshotBatch } from '../snapshot-batch.js';
import { announced } from '../tell/draft-alert.js';
import { withJudgement } from '../tell/reasons.js';
import { operatorActed, restoreBegun } from '../watch/timers.js';

/** Revokes every rule, unless they are to be kept. What the group has lost so far is accepted. */
export function beginQuarantine(
  observation: Observation,
  { reason, by }: Stated & { reason: string },
  keepRules: boolean,
): Decision {
  const { record, group, context } = observation;
  const { now, settings } = context;
  const batch = new SnapshotBatch(record, now);
  const revoke = keepRules ? [] : group.rules;
  const snapshot = batch.take('before-restore', group.rules);
  const earlier = standingQuarantine(record);
  const snapshotBefore = earlier?.snapshotBefore ?? snapshot;
  const note = `An operator put the group in quarantine${keepRules ? ', and left its rules as they are' : ''}. No restore touches it until it is released.`;
  const alert: Alert = {
    ...blankAlert(context, 'operator', snapshot, record),
    operator: { action: 'quarantine', reason, by },
    snapshotBefore,
    notes: [note],
  };

  const lossesEnd = ({ offending }: Incident): Ending | undefined => (offending.length === 0 ? 'accepted' : undefined);
  const closed: GroupRecord = {
    ...endIncidents(record, context, { endingOf: lossesEnd }),
    present: record.present?.filter(({ rule }) => observation.isLive(rule)) ?? asOriginal(observation.present),
    removals: [],
    quarantine: { since: earlier?.since ?? now, reason, snapshotBefore, had: group.rules.map(copyOf) },
  };
  if (revoke.length === 0) {
    const withAlert = announced(closed, { ...alert, snapshotAfter: snapshot });
    return batch.close(
      operatorActed(withJudgement(withAlert, { result: 'operator', reason: note }, now), settings, now),
    );
  }
  const restore: Restore = {
    alert,
    decidedAt: now,
    decidedAfter: record.lastSeq,
    add: [],
    revoke,
    redescribe: [],
    keepFilled: [],
    skipped: [],
    written: [],
  };
  return batch.close({ ...restoreBegun(closed), restore });
}

/** Changes no rule. */
export function endQuarantine({ record, context }: Observation, ended: Quarantine, stated: Stated): Decision {
  const note = 'An operator released the group from quarantine. Its rules are as they were a moment ago.';
  const alert: Alert = {
    ...blankAlert(context, 'operator', 'release', record),
    operator: { action: 'release', ...stated },
    snapshotBefore: ended.snapshotBefore,
    notes: [note],
  };
  const isBreach = ({ check }: Finding): boolean => check === 'quarantine-broken';
  const endingOf = ({ findings }: Incident): Ending | undefined => (findings.every(isBreach) ? 'accepted' : undefined);
  const released = endIncidents(
    announced({ ...record, quarantine: { ...ended, had: [], until: context.now } }, alert),
    context,
    { endingOf },
  );
  const incidents = released.incidents.map((incident) => ({
    ...incident,
    findings: incident.findings.filter((finding) => !isBreach(finding)),
  }));
  const reviewed = endIncidents({ ...released, incidents }, context, {
    accepted: new Set(incidents.map(({ id }) => id)),
  });
  return unchanged(withJudgement(reviewed, { result: 'operator', reason: note }, context.now));
}
