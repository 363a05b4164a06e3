import type { Alert } from '../../../core/alerts/alert.js';
import type { StoredRule } from '../../../sandbox/ec2/rule.js';
import {
  type Call,
  type Group,
  has,
  isOpenToWorld,
  keyOf,
  type Published,
  type Request,
  type Snapshot,
  type Truth,
} from '../truth.js';
import { HOUR, MINUTE, SECOND } from '../world/scheduler.js';

// The contract's words, defined on the truth and for the catalogue's rules alone.

export function second(at: number): number {
  return Math.floor(at / SECOND) * SECOND;
}

export function restores({ settings }: Truth, check: string): boolean {
  return settings.checks[check]?.action === 'restore';
}

export function inAlertMode({ settings }: Truth, group: Group): boolean {
  return settings.mode === 'alert' || group.kind === 'on-trial';
}

export function isSensitive(rule: StoredRule): boolean {
  return isOpenToWorld(rule) || (rule.direction === 'egress' && rule.protocol === '-1');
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

/** A check whose action is `restore` names the rule. */
export function isUnwanted(truth: Truth, rule: StoredRule, rules: readonly StoredRule[]): boolean {
  return (
    (restores(truth, 'open-to-world') && isOpenToWorld(rule)) ||
    (restores(truth, 'duplicate-peer') && overlapsAnother(rule, rules))
  );
}

/** The rejected Authorize calls that make a failed replace of this removal, by CloudTrail's whole seconds. */
export function rejectionsOf({ settings }: Truth, group: Group, removal: Call, key: string): Call[] {
  if (removal.kind !== 'revoke') return [];
  const from = second(removal.at) - (removal.by.kind === 'tool' ? settings.settleSeconds * SECOND : 0);
  const to = second(removal.at) + settings.probationSeconds * SECOND;
  return group.calls.filter(
    ({ kind, rejected, by, asked, at }) =>
      kind === 'authorize' &&
      rejected &&
      by.name === removal.by.name &&
      asked.includes(key) &&
      from <= second(at) &&
      second(at) <= to,
  );
}

/** The session that removed the rule had added it, within six hours, and is no deploy tool. */
export function ownAddition(group: Group, removal: Call, key: string): Call | undefined {
  const added = group.calls.findLast((call) => call.at <= removal.at && call !== removal && has(call.added, key));
  const isSame = added?.by.name === removal.by.name && added.by.session === removal.by.session;
  return isSame && removal.by.kind === 'human' && removal.at - added.at <= 6 * HOUR + SECOND ? added : undefined;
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

/** A pause may have been in force at some point of this time. */
export function maybePaused(truth: Truth, group: Group, from: number, to: number): boolean {
  return pausesOf(truth, group).some(
    (pause) =>
      pause.at <= to + SECOND &&
      second(from) < Math.min(pause.answeredAt, pause.at + 2 * MINUTE) + (pause.minutes ?? 0) * MINUTE &&
      !truth.requests.some(
        (other) => other.action === 'resume' && other.at > pause.answeredAt && other.answeredAt < second(from),
      ),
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
