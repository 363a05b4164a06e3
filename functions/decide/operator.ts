import type { Alert } from '../alerts/alert.js';
import { isControllerRule } from '../policy/checks/comparison.js';
import { type Diff, diffRules } from '../rules/diff.js';
import { DIRECTIONS, inDirection, type Rule, ruleKeys } from '../rules/rule.js';
import { SECOND } from '../time.js';
import { blankAlert, orNothing } from './blank-alert.js';
import { asJudged } from './call-memory.js';
import { joined, rulesOf } from './known-good.js';
import type { Observation } from './observe.js';
import { closeProblems } from './problems.js';
import { unsettle } from './schedule.js';
import { Album, type Decision } from './snapshot.js';

// What an operator asks for. No hold applies.

/** The load balancer controller's rules are left to it, in the group and in the target. */
export function restorePlan(live: readonly Rule[], target: readonly Rule[], keepExtra: boolean): Diff {
  const { added, removed, redescribed } = diffRules(live, target);
  const ours = (rule: Rule): boolean => !isControllerRule(rule);
  if (keepExtra) return { added: added.filter(ours), removed: [], redescribed: [] };
  return {
    added: added.filter(ours),
    removed: removed.filter(ours),
    redescribed: redescribed.filter(({ from }) => ours(from)),
  };
}

export function operatorRestore(
  { record, group, known, context }: Observation,
  plan: Diff,
  target: { rules: Rule[]; snapshot?: string; keepExtra: boolean },
  reason: string | undefined,
): Decision {
  const album = new Album(record, context.now);
  const snapshotKnownGood = target.snapshot ?? album.take('known-good', rulesOf(known));
  const snapshotBefore = album.take('before-restore', group.rules);
  const alert: Alert = {
    ...blankAlert(context, 'operator', snapshotBefore, record),
    operator: { action: 'restore', reason },
    snapshotBefore,
    snapshotKnownGood,
    missing: orNothing(plan.added),
    notes: [`An operator asked to restore ${target.snapshot ? `snapshot ${target.snapshot}` : 'the known good'}.`],
  };
  const restore = {
    alert,
    decidedAt: context.now,
    decidedAfter: record.lastSeq,
    add: plan.added,
    revoke: plan.removed,
    redescribe: plan.redescribed.map(({ to }) => to),
    target: { keys: [...ruleKeys(target.rules)], keepExtra: target.keepExtra },
    keepFilled: DIRECTIONS.filter((direction) => inDirection(target.rules, direction).length > 0),
    skipped: [],
    written: [],
  };
  return album.close({ ...record, restore, rereadAt: undefined });
}

/** The group as it stands becomes the known good. The last snapshot of the decision holds it. */
export function operatorAccept(
  { record, group, known, journal, context }: Observation,
  reason: string | undefined,
): Decision {
  const album = new Album(record, context.now);
  const snapshotBefore = album.take('known-good', rulesOf(known));
  const snapshotAfter = album.take('accept', group.rules);
  const { added, removed } = diffRules(rulesOf(known), group.rules);
  const alert: Alert = {
    ...blankAlert(context, 'operator', snapshotAfter, record),
    operator: { action: 'accept', reason },
    snapshotBefore,
    snapshotAfter,
    notes: [
      `An operator accepted the group as it stands. Rules joining the known good: ${added.length}. Leaving it: ${removed.length}.`,
    ],
  };
  // This read may lag behind a call that is now marked as judged, so the guard takes one more.
  const watched = unsettle(
    asJudged(record, context.now),
    context.now + context.settings.settleSeconds * SECOND,
    context.now,
  );
  const announced = { ...watched, outbox: [...record.outbox, alert] };
  const closed = closeProblems(announced, () => 'accepted', context, { snapshot: snapshotAfter });
  return album.close({ ...closed, deferred: [], knownGood: joined(known, group.rules, journal, context.now) });
}
