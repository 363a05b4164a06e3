import type { Alert } from '../../../../core/alerts/alert.js';
import { type Call, type Group, has, isOwn, keyOf, type Published, rulesAt, type Truth } from '../../truth.js';
import { clockTime } from '../../world/diary.js';
import { MINUTE } from '../../world/scheduler.js';
import { alertsAbout, decisions } from '../contract.js';
import type { Property, Trials } from '../property.js';

/** The operator hears of every write, is told the truth, and is told it once. */
export const alerts: Property = {
  waivers: { 'write-alerted': {}, 'restored-is-true': {}, 'refusal-is-true': {}, 'repeat-needs-fault': {} },
  examine(truth, trials) {
    for (const group of truth.groups) {
      const own = alertsAbout(truth, group);
      checkWritesAlerted(group, own, trials);
      for (const published of own) {
        checkRestored(group, published, trials);
        checkRefusals(group, published, trials);
      }
    }
    checkRepeats(truth, trials);
  },
};

function checkWritesAlerted(group: Group, published: Published[], trials: Trials): void {
  for (const write of group.calls.filter(isOwn)) {
    for (const key of [...write.added, ...write.removed].map(keyOf)) {
      const names = ({ at, alert: { changes } }: Published): boolean =>
        at >= write.at &&
        !!changes &&
        has([...changes.added, ...changes.revoked, ...changes.skipped.map(({ rule }) => rule)], key);
      const complaint = (): string => `silence: no alert names ${key}, written at ${clockTime(write.at)}`;
      trials.check('write-alerted', published.some(names), complaint);
    }
  }
}

function checkRestored(group: Group, { alert, at }: Published, trials: Trials): void {
  if (alert.outcome !== 'restored' || !alert.changes) return;
  const { added, revoked, skipped } = alert.changes;
  const from = decisions(group).at(0)?.invocation.startedAt ?? at;
  const since = group.calls.filter((call) => call.visibleAt >= from && call.at <= at);
  const states = [rulesAt(group, from), ...since.map(({ after }) => after)];
  const isTrue =
    skipped.length === 0 &&
    added.every((rule) => states.some((rules) => has(rules, keyOf(rule)))) &&
    revoked.every((rule) => states.some((rules) => !has(rules, keyOf(rule))));
  trials.check('restored-is-true', isTrue, () => `untrue: the alert at ${clockTime(at)}`);
}

/** A rule is given up on only for what EC2 said about that very rule. */
function checkRefusals(group: Group, { alert, at }: Published, trials: Trials): void {
  for (const { rule, cause } of alert.changes?.skipped ?? []) {
    if (cause !== 'peer-gone' && cause !== 'rejected' && cause !== 'quota') continue;
    // A quota that is full for one rule is full for the others of its kind.
    const isAbout = ({ asked, error }: Call): boolean =>
      cause === 'quota' ? !!error?.includes('LimitExceeded') : asked.join() === keyOf(rule);
    const isRefused = (call: Call): boolean => isOwn(call) && !!call.error && isAbout(call);
    trials.check(
      'refusal-is-true',
      group.calls.some(isRefused),
      () => `${cause}: ${keyOf(rule)} in the alert at ${clockTime(at)}`,
    );
  }
}

function checkRepeats({ alerts: all, faults, groups, requests }: Truth, trials: Trials): void {
  const gists = all.map(({ alert }) => gist(alert));
  for (const [position, { alert, at, invocation }] of all.entries()) {
    const first = position > 0 ? all[gists.lastIndexOf(gists[position] ?? '', position - 1)] : undefined;
    if (!first) continue;
    // A decision may rest on a read that began as long before it as an invocation can run.
    const since = Date.parse(first.alert.time) - MINUTE / 2;
    const concerned = groups.filter(({ id }) => id === (alert.groupId ?? id)).flatMap(({ calls }) => calls);
    const isNews = (time: number): boolean => time >= since && time <= at;
    const hadNews =
      concerned.some((call) => [call.at, call.visibleAt, call.handedAt, call.knownAt].some(isNews)) ||
      requests.some((request) => isNews(request.at));
    const sameSnapshots = alert.snapshotAfter !== null && alert.snapshotAfter === first.alert.snapshotAfter;
    const sameDecision = alert.incidentId === first.alert.incidentId && alert.time === first.alert.time;
    if (hadNews && !sameSnapshots && !sameDecision) continue;
    const hadFault = faults.some((fault) => fault.invocation === first.invocation || fault.invocation === invocation);
    trials.check(
      'repeat-needs-fault',
      hadFault && alert.incidentId === first.alert.incidentId,
      () => `${hadFault ? 'another incidentId' : 'no fault'}: the alert at ${clockTime(at)} is a repeat`,
    );
  }
}

function gist({ groupId, incidentId, outcome, state, ending, findings, holds, operator, digest }: Alert): string {
  // Two incidents of one group may expire in the same sweep.
  if (ending) return `${incidentId} ${ending}`;
  // That EC2 refused a rule because it was restored is not the same news as that a request listed it twice.
  const found = (some: Alert['findings']): string =>
    some.map(({ check, rules, restoredAt }) => `${check} ${rules.map(keyOf)} ${restoredAt !== undefined}`).join();
  const entries = digest?.groups.map((group) => `${group.incidentId ?? group.groupId} ${found(group.findings)}`);
  return `${groupId} ${outcome} ${state} ${found(findings)} ${holds} ${operator?.action} ${entries}`;
}
