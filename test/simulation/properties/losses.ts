import type { Direction, StoredRule } from '../../sandbox/ec2/rule.js';
import { type Call, type Group, has, isOwn, keyOf, NEVER, rulesAt, type Truth } from '../truth.js';
import { clockTime } from '../world/diary.js';
import { DAY, HOUR, MINUTE, SECOND } from '../world/scheduler.js';
import {
  inAlertMode,
  isSensitive,
  isUnwanted,
  maybePaused,
  ownAddition,
  placesTaken,
  rejectionsOf,
  restores,
} from './contract.js';
import type { Property, Trials } from './property.js';

/** One direction of a group, from one calm moment to the next. */
interface Episode {
  truth: Truth;
  group: Group;
  direction: Direction;
  from: number;
  to: number;
  /** The calls of others on the group, in either direction. */
  calls: Call[];
  /** The rules that were surely known good at the start. */
  known: StoredRule[];
}

/** Once the faults stop, a loss that no hold covers has been restored, and every other one reported. */
export const losses: Property = {
  names: ['wipe-restored', 'failed-replace-restored', 'loss-reported'],
  examine(truth, trials) {
    for (const group of truth.groups) {
      for (const [position, to] of group.calmAt.entries()) {
        const from = group.calmAt[position - 1];
        if (from === undefined) continue;
        const calls = group.calls.filter((call) => call.at > from && call.at <= to && !isOwn(call));
        const atStart = rulesAt(group, from);
        for (const direction of new Set(calls.flatMap(({ removed }) => removed.map((rule) => rule.direction)))) {
          const known = atStart.filter(
            (rule) =>
              rule.direction === direction && (group.initial.includes(rule) || !mayBeBarred(truth, group, rule)),
          );
          const episode = { truth, group, direction, from, to, calls, known };
          checkFailedReplaces(episode, trials);
          checkWipe(episode, trials);
          checkReported(episode, trials);
        }
      }
    }
  },
};

function mayBeBarred(truth: Truth, group: Group, rule: StoredRule): boolean {
  return group.calls.some(({ after }) => after.includes(rule) && isUnwanted(truth, rule, after));
}

function checkFailedReplaces(episode: Episode, trials: Trials): void {
  const { truth, group, calls, known, to } = episode;
  if (!restores(truth, 'failed-replace')) return;
  for (const rule of known) {
    const key = keyOf(rule);
    const removal = calls.find((call) => has(call.removed, key));
    if (!removal) continue;
    const rejection = rejectionsOf(truth, group, removal, key).find(
      (call) => calls.includes(call) && (removal.by.kind === 'tool' || call.at > removal.at),
    );
    if (!rejection) continue;
    const held =
      isHeld(episode, removal) ||
      Math.max(removal.knownAt, rejection.knownAt) === NEVER ||
      ownWrites(group, [key], removal.at - HOUR - 10 * MINUTE, removal.at) >= 3 ||
      (removal.by.name === 'cloudformation' && isRestless(episode)) ||
      mayHaveLeft(episode, removal, Math.max(removal.knownAt, rejection.knownAt)) ||
      calls.some((call) => call.at < to && call.at >= removal.at && has(call.added, key));
    if (held || cannotComeBack(episode, rule)) trials.exempt('failed-replace-restored');
    else checkBack(episode, 'failed-replace-restored', key, removal, trials);
  }
}

function checkWipe(episode: Episode, trials: Trials): void {
  const { truth, group, direction, calls, known, from, to } = episode;
  const wipe = calls.find(
    ({ removed, after }) => removed.length > 0 && isEmpty(after, direction) && !isEmpty(removed, direction),
  );
  const removals = calls.filter(({ removed, at }) => !isEmpty(removed, direction) && at <= (wipe?.at ?? 0));
  const [first] = removals;
  if (!wipe || !first || !restores(truth, 'empty-group')) return;
  const gone = [...removals.flatMap(({ removed }) => removed.map(keyOf)), ...stillOwed(episode)];
  const heardAt = Math.max(...removals.map(({ knownAt }) => knownAt));
  const held =
    isHeld(episode, first) ||
    isRestless(episode) ||
    heardAt - first.at > truth.settings.probationSeconds * SECOND ||
    group.unusedFrom <= to ||
    stillOwed(episode).length > 0 ||
    ownWrites(group, gone, first.at - DAY - 10 * MINUTE, wipe.at) > 0 ||
    (!truth.settings.restoreAfterDeploys && removals.some(({ by }) => by.kind === 'tool')) ||
    calls.some(({ added, at }) => at > from && !isEmpty(added, direction) && at >= first.at) ||
    calls.some((call) => call.direction === direction && call.rejected && call.kind === 'authorize');
  for (const rule of known) {
    const key = keyOf(rule);
    const removal = removals.find((call) => has(call.removed, key));
    if (!removal) continue;
    if (held || isSensitive(rule) || mayBeVisit(group, removal, key) || cannotComeBack(episode, rule)) {
      trials.exempt('wipe-restored');
    } else checkBack(episode, 'wipe-restored', key, removal, trials);
  }
}

function checkBack({ group, to }: Episode, name: string, key: string, removal: Call, trials: Trials): void {
  trials.check(
    name,
    group.calls.some((call) => call.at >= removal.at && call.at <= to && has(call.added, key)),
    () => `not restored: ${group.name} lost ${key} at ${clockTime(removal.at)}`,
  );
}

function checkReported({ truth, group, direction, calls, known, from, to }: Episode, trials: Trials): void {
  if (known.length === 0 || !isEmpty(rulesAt(group, to), direction)) return;
  const isVisit = (rule: StoredRule): boolean =>
    calls.some((call) => has(call.removed, keyOf(rule)) && mayBeVisit(group, call, keyOf(rule)));
  const deleted = calls.some(({ kind, error }) => kind === 'delete' && !error);
  if (deleted || known.every(isVisit) || operatorTookOver(truth, group, from, to)) {
    trials.exempt('loss-reported');
    return;
  }
  const emptiedAt = Math.min(...calls.filter(({ removed }) => !isEmpty(removed, direction)).map(({ at }) => at));
  const told = truth.alerts.some(
    ({ at, alert }) =>
      at > emptiedAt &&
      at <= to + 1 &&
      alert.outcome !== 'resolved' &&
      [alert, ...(alert.digest?.groups ?? [])].some(
        ({ groupId, findings }) =>
          groupId === group.id &&
          findings.some(
            (each) => each.direction === direction && /empty-group|failed-replace|lost-rules/.test(each.check),
          ),
      ),
  );
  trials.check('loss-reported', told, () => `silence: ${group.name} has no ${direction} rule at ${clockTime(to)}`);
}

/** The holds that are the same for every kind of loss. */
function isHeld({ truth, group, direction, calls, from, to }: Episode, removal: Call): boolean {
  return (
    inAlertMode(truth, group) ||
    group.kind === 'default' ||
    maybePaused(truth, group, removal.at, to) ||
    operatorTookOver(truth, group, from, to) ||
    placesTaken(truth, group.id, removal.at, to) >= truth.settings.maxRestoresPerHour ||
    calls.some((call) => call.kind === 'delete' || (call.by.trusted && !call.error && call.direction === direction))
  );
}

function operatorTookOver({ requests }: Truth, group: Group, from: number, to: number): boolean {
  return requests.some(
    ({ action, groupId, at }) => groupId === group.id && /accept|restore/.test(action) && at > from && at <= to,
  );
}

/** Calls, or their events, went on for so long that the group may have been judged while it was still changing. */
function isRestless({ calls, truth }: Episode): boolean {
  const heard = calls.filter(({ handedAt }) => handedAt < NEVER).map(({ handedAt }) => handedAt);
  const last = Math.max(...heard, ...calls.map(({ visibleAt }) => visibleAt));
  return last + truth.settings.deploySettleSeconds * SECOND - Math.min(...calls.map(({ at }) => at)) >= 5 * MINUTE;
}

/** Before the guard heard that the replace had failed, the rule may have left the known good by right. */
function mayHaveLeft({ truth, calls, direction }: Episode, removal: Call, heardAt: number): boolean {
  const { probationSeconds, settleSeconds } = truth.settings;
  const gained = calls.some(({ added, at }) => at < heardAt && !isEmpty(added, direction));
  return heardAt - removal.at > (gained ? settleSeconds - 1 : probationSeconds) * SECOND;
}

function mayBeVisit(group: Group, removal: Call, key: string): boolean {
  return removal.removed.length <= 2 && ownAddition(group, removal, key) !== undefined;
}

/** EC2 refused the guard the rule: its peer is gone, or the quota is full. */
function cannotComeBack({ group, from, to }: Episode, rule: StoredRule): boolean {
  return group.calls.some(
    (call) =>
      isOwn(call) &&
      call.at > from &&
      call.at <= to &&
      call.asked.includes(keyOf(rule)) &&
      (call.error === 'RulesPerSecurityGroupLimitExceeded' ||
        (call.error === 'InvalidGroup.NotFound' && rule.peer.startsWith('sg-'))),
  );
}

/** Rules of an earlier wipe or failed replace that never came back. Their holds count for a new loss too. */
function stillOwed({ group, direction, from }: Episode): string[] {
  const earlier = group.calls.filter((call) => call.at <= from && call.direction === direction);
  const lastLoss = earlier.findLast(({ after, rejected }) => rejected || isEmpty(after, direction));
  const live = rulesAt(group, from);
  return earlier
    .flatMap(({ removed, at }) => (lastLoss && at <= lastLoss.at + MINUTE ? removed.map(keyOf) : []))
    .filter((key) => !has(live, key));
}

function ownWrites(group: Group, keys: string[], from: number, to: number): number {
  return group.calls.filter(
    (call) => isOwn(call) && call.at > from && call.at <= to && call.asked.some((key) => keys.includes(key)),
  ).length;
}

function isEmpty(rules: readonly StoredRule[], direction: Direction): boolean {
  return !rules.some((rule) => rule.direction === direction);
}
