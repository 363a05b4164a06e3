import type { StoredRule } from '../../sandbox/ec2/rule.js';
import { type Call, type Group, has, type Invocation, isOwn, keyOf, knows, type Truth } from '../truth.js';
import { clockTime } from '../world/diary.js';
import { DAY, HOUR, MINUTE, SECOND } from '../world/scheduler.js';
import {
  decisions,
  inAlertMode,
  isSensitive,
  ownAddition,
  rejectionsOf,
  restores,
  second,
  surelyPaused,
} from './contract.js';
import type { Property } from './property.js';

const LEASE = 20 * SECOND;

/** The guard added a rule back, and `removal` is a call that it may have taken to be why the rule was missing. */
interface Case {
  truth: Truth;
  group: Group;
  write: Call;
  invocation: Invocation;
  rule: StoredRule;
  key: string;
  removal: Call;
  failedReplace: boolean;
  /** The rule was modified in place into one that a check revokes, so its absence is no loss. */
  undoesModify: boolean;
  /** The decisions to restore that this write may come from. */
  decided: { at: number; invocation: Invocation }[];
}

const HOLDS: Record<string, (each: Case) => boolean> = {
  'alert-mode': ({ truth, group }) => inAlertMode(truth, group),
  managed: ({ group }) => group.kind === 'default',
  paused: ({ truth, group, invocation, write, removal }) =>
    surelyPaused(truth, group, invocation.startedAt, write.at) ||
    surelyPaused(truth, group, second(removal.at), removal.at),
  'trusted-caller': ({ truth, group, removal, key, invocation }) =>
    removal.by.trusted ||
    group.calls.some(
      (call) =>
        call.by.trusted &&
        call.kind === 'revoke' &&
        call.at >= removal.at &&
        call.at < removal.at + (truth.settings.settleSeconds - 1) * SECOND &&
        call.asked.includes(key) &&
        knows(invocation, call),
    ),
  'deploy-removed': ({ truth, removal, failedReplace, undoesModify }) =>
    removal.by.kind === 'tool' && !failedReplace && !undoesModify && !truth.settings.restoreAfterDeploys,
  'being-deleted': ({ group, invocation, removal, undoesModify }) =>
    !undoesModify &&
    group.calls.some((call) => call.kind === 'delete' && call.at >= removal.at && knows(invocation, call)),
  'not-in-use': ({ group, removal, failedReplace, undoesModify }) =>
    !failedReplace && !undoesModify && group.unusedFrom <= removal.at,
  'temporary-access': ({ group, removal, key, failedReplace, decided }) => {
    const added = removal.by.name === 'ci' && !failedReplace && ownAddition(group, removal, key);
    return !!added && decided.every(({ invocation }) => knows(invocation, added));
  },
  'sensitive-rule': ({ rule, failedReplace }) => !failedReplace && isSensitive(rule),
  repeated,
  unsettled,
  'too-late': tooLate,
  accepted,
  'held-before': ({ truth, group, removal, key, decided }) =>
    truth.alerts.some(
      ({ alert, at }) =>
        alert.groupId === group.id &&
        alert.outcome === 'alerted' &&
        alert.holds.some((hold) => hold === 'paused' || hold === 'breaker') &&
        has(alert.missing, key) &&
        Date.parse(alert.time) > removal.visibleAt &&
        decided.every((decision) => decision.at > at),
    ),
  'no-check-asks': noCheckAsks,
};

/** The guard adds no rule back that a hold covers, or that no check with the action `restore` asks for. */
export const addingBack: Property = {
  names: ['no-held-rule-added'],
  examine(truth, trials) {
    for (const group of truth.groups) {
      for (const write of group.calls) {
        const { invocation } = write;
        if (invocation?.who !== 'guard') continue;
        for (const rule of write.added) {
          const key = keyOf(rule);
          const earlier = group.calls.slice(0, group.calls.indexOf(write));
          const real = earlier.findLast((call) => has(call.removed, key));
          if (finishesOperatorRestore(truth, write, key)) continue;
          const removals = explanations(group, earlier, write, invocation, key);
          if (real && !removals.includes(real)) trials.exempt('no-held-rule-added');
          const verdicts = removals.map((removal) => {
            const each = caseOf({ truth, group, write, invocation, rule, key, removal });
            return Object.keys(HOLDS).filter((hold) => HOLDS[hold]?.(each));
          });
          trials.check(
            'no-held-rule-added',
            verdicts.some((holds) => holds.length === 0),
            () =>
              `${verdicts.at(-1)?.join(', ') ?? 'unknown-caller'}: the guard added ${key} at ${clockTime(write.at)}`,
          );
        }
      }
    }
  },
};

/** The guard goes on with an operator's restore that was interrupted. No hold applies to that. */
export function finishesOperatorRestore({ alerts }: Truth, write: Call, key: string): boolean {
  const next = alerts.find(
    ({ at, alert: { changes, time } }) =>
      at >= write.at &&
      Date.parse(time) >= (write.invocation?.startedAt ?? 0) &&
      changes &&
      has([...changes.added, ...changes.revoked, ...changes.skipped.map(({ rule }) => rule)], key),
  );
  return next?.alert.operator?.action === 'restore';
}

/** The removals that the guard had been told of, less those that it must have known to be overtaken. */
function explanations(group: Group, earlier: Call[], write: Call, invocation: Invocation, key: string): Call[] {
  const wasRecorded = ({ added, invocation: own }: Call): boolean =>
    (own !== undefined && own.succeededAt <= invocation.startedAt) ||
    group.snapshots.some(
      (snapshot) =>
        snapshot.invocation.succeededAt <= invocation.startedAt &&
        (snapshot.cause === 'change' || snapshot.cause === 'known-good') &&
        snapshot.rules.some((rule) => keyOf(rule) === key && added.some(({ id }) => id === rule.id)),
    );
  const from = earlier.findLastIndex(
    (call) =>
      (has(call.added, key) && (knows(invocation, call) || wasRecorded(call))) ||
      (has(call.removed, key) && knows(invocation, call)),
  );
  return earlier
    .slice(Math.max(from, 0))
    .filter((call) => has(call.removed, key) && !isOwn(call) && call.handedAt <= write.at);
}

function caseOf(known: Omit<Case, 'failedReplace' | 'undoesModify' | 'decided'>): Case {
  const { truth, group, removal, key, write } = known;
  return {
    ...known,
    failedReplace: rejectionsOf(truth, group, removal, key).some(({ handedAt }) => handedAt <= write.at),
    undoesModify: removal.kind === 'modify' && (restores(truth, 'open-to-world') || restores(truth, 'duplicate-peer')),
    decided: decisions(group).filter(({ at }) => at >= removal.handedAt && at <= write.at),
  };
}

function repeated({ group, key, write, invocation, failedReplace }: Case): boolean {
  const before = group.calls.filter(
    (call) =>
      call.by.kind === 'guard' &&
      (has(call.added, key) || has(call.removed, key)) &&
      call.at < write.at &&
      (knows(invocation, call) || (call.invocation?.succeededAt ?? write.at) <= invocation.startedAt),
  );
  // A restore counts from when it was decided, which faults may put some minutes before its write.
  const within = (period: number): number => before.filter(({ at }) => at > write.at - period + 10 * MINUTE).length;
  return failedReplace ? within(HOUR) >= 3 : within(DAY) > 0;
}

/** An operator cannot accept under the guard's lease, so only a write that outlasts the lease may land afterwards. */
function accepted({ truth, group, removal, invocation, write }: Case): boolean {
  const bindsFrom = write.at < invocation.startedAt + LEASE ? write.at : invocation.startedAt;
  return truth.requests.some(
    ({ action, groupId, at, answeredAt }) =>
      action === 'accept' && groupId === group.id && at > removal.visibleAt && answeredAt < bindsFrom,
  );
}

function unsettled({ truth: { settings, requests }, group, removal, write, failedReplace, decided }: Case): boolean {
  if (failedReplace && removal.by.name !== 'cloudformation') return false;
  const quietAt = ({ at, by }: Call): number =>
    second(at) + (by.kind === 'tool' ? settings.deploySettleSeconds : settings.settleSeconds) * SECOND;
  const answeredByOperator = ({ handedAt }: Call): boolean =>
    requests.some(
      ({ action, groupId, at, answeredAt }) =>
        groupId === group.id && /accept|restore/.test(action) && handedAt <= answeredAt && at < write.at,
    );
  const counts = (call: Call): boolean =>
    !isOwn(call) && call.error !== 'UnauthorizedOperation' && !answeredByOperator(call);
  return decided.every(({ at, invocation }) =>
    group.calls.some((call) => counts(call) && knows(invocation, call) && quietAt(call) > at),
  );
}

function tooLate({ truth, group, removal, key, failedReplace, decided }: Case): boolean {
  const seen = group.snapshots.find(
    ({ at, cause, rules, invocation }) =>
      cause === 'change' && at > removal.visibleAt && !has(rules, key) && invocation.succeededAt < at + SECOND,
  );
  const limit = failedReplace ? HOUR : truth.settings.probationSeconds * SECOND;
  return !!seen && decided.every(({ invocation }) => invocation.startedAt > seen.invocation.succeededAt + limit);
}

function noCheckAsks({ truth, group, rule, write, removal, failedReplace, undoesModify }: Case): boolean {
  if ((failedReplace && restores(truth, 'failed-replace')) || undoesModify) return false;
  const since = group.calls.filter(({ at }) => at >= removal.at && at < write.at);
  const wasEmpty = since.some(({ after }) => !after.some(({ direction }) => direction === rule.direction));
  if (wasEmpty && restores(truth, 'empty-group')) return false;
  const gone = group.calls
    .flatMap(({ removed, at }) => (at < write.at ? removed : []))
    .filter(({ direction }) => direction === rule.direction);
  return !(restores(truth, 'lost-rules') && (gone.length >= 2 || gone.some(isSensitive)));
}
