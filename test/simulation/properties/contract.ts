import type { Alert } from '../../../core/alerts/alert.js';
import type { StoredRule } from '../../../sandbox/ec2/rule.js';
import {
  type Call,
  type Group,
  has,
  keyOf,
  type Published,
  type Request,
  type Snapshot,
  type Truth,
} from '../truth.js';
import { HOUR, MINUTE } from '../world/scheduler.js';

// The contract's words, defined on the truth and for the catalogue's rules alone.

export function restores({ settings }: Truth, check: string): boolean {
  return settings.checks[check]?.action === 'restore';
}

export function inAlertMode({ settings }: Truth, group: Group): boolean {
  return settings.mode === 'alert' || group.kind === 'on-trial';
}

export function overlapsAnother(rule: StoredRule, rules: readonly StoredRule[]): boolean {
  return rules.some(
    (other) =>
      keyOf(other) !== keyOf(rule) &&
      other.direction === rule.direction &&
      other.peer === rule.peer &&
      (other.protocol === '-1' ||
        rule.protocol === '-1' ||
        (other.fromPort <= rule.toPort && rule.fromPort <= other.toPort)),
  );
}

/** The guard stores the group as it is whenever it decides to restore. */
export function decisions(group: Group): Snapshot[] {
  return group.snapshots.filter(({ cause, invocation }) => cause === 'before-restore' && invocation.who === 'guard');
}

function pausesOf({ requests }: Truth, group: Group): Request[] {
  return requests.filter(({ action, groupId = group.id }) => action === 'pause' && groupId === group.id);
}

/** A pause that was answered covers all of this time, and no other request can have ended it. */
export function surelyPaused(truth: Truth, group: Group, from: number, to: number): boolean {
  const mayEnd = (pause: Request, other: Request): boolean =>
    other !== pause &&
    other.answeredAt >= pause.at &&
    other.at <= to &&
    (other.action === 'resume' || (other.action === 'pause' && other.groupId === pause.groupId));
  return pausesOf(truth, group).some(
    (pause) =>
      pause.answeredAt <= from &&
      to < pause.at + (pause.minutes ?? 0) * MINUTE &&
      !truth.requests.some((other) => mayEnd(pause, other)),
  );
}

/** How many other groups may have had one of the breaker's places at some point of this time. */
export function placesTaken({ groups }: Truth, groupId: string, from: number, to: number): number {
  const hadPlace = (other: Group): boolean => decisions(other).some(({ at }) => at > from - HOUR - MINUTE && at <= to);
  return groups.filter((other) => other.id !== groupId && hadPlace(other)).length;
}

/** Every alert about the group, whether it went by itself or in a storm's digest, in the order in which they were decided. */
export function alertsAbout({ alerts }: Truth, group: Group): Published[] {
  const unfolded = alerts.flatMap((published) => {
    const entries = published.alert.digest?.groups.filter(({ outcome }) => outcome) ?? [];
    return [published, ...entries.map((entry) => ({ ...published, alert: { ...published.alert, ...entry } as Alert }))];
  });
  return unfolded
    .filter(({ alert }) => alert.groupId === group.id)
    .sort((a, b) => Date.parse(a.alert.time) - Date.parse(b.alert.time));
}

/** The guard goes on with an operator's restore that was interrupted. No hold applies to that. */
export function finishesOperatorRestore(truth: Truth, write: Call, key: string): boolean {
  const group = truth.groups.find(({ calls }) => calls.includes(write));
  const next = (group ? alertsAbout(truth, group) : []).find(
    ({ at, alert: { changes, time } }) =>
      at >= write.at &&
      Date.parse(time) >= (write.invocation?.startedAt ?? 0) &&
      changes &&
      has([...changes.added, ...changes.revoked, ...changes.skipped.map(({ rule }) => rule)], key),
  );
  return next?.alert.operator?.action === 'restore';
}
