import { rulesOf } from '../model/known-rules.js';
import { namesUnreadList } from '../policy/checks/open-to-world.js';
import { isLoss } from '../policy/finding.js';
import type { HoldId } from '../policy/hold-reasons.js';
import { inListOrder } from '../policy/hold-reasons.js';
import { isManaged } from '../policy/managed.js';
import { isTrusted } from '../policy/trust.js';
import { without } from '../rules/diff.js';
import { isPublic, isSingleAddress } from '../rules/peers.js';
import type { Rule } from '../rules/rule.js';
import { inDirection } from '../rules/rule.js';
import { coveredBy } from '../rules/traffic.js';
import { DAY, HOUR, SECOND } from '../time.js';
import { isOwn } from '../trail/journal.js';
import type { Case, Change } from './change.js';
import { awaitsEvent, beganAt, callsBehind } from './change.js';
import type { Evidence } from './evidence/evidence.js';
import { isSensitive, sessionBehind } from './evidence/evidence.js';
import type { Facts } from './facts.js';
import { knownGood } from './known-good.js';
import { isResponderAtWork, mayBeLockedDown } from './lock-down.js';
import { isUnexplained } from './observe.js';
import { settleTime } from './watch/schedule.js';

// Step 6: every reason not to restore. A hold only withholds. `core/policy/hold-reasons.ts` has each one's sentence.
//
// Two things keep a rule out before any hold is asked: its check's action is `alert`, or its removal was intended, as
// at the end of a visit (`temporary-access`, in `evidence/intended.ts`).

/** A rule to add back, with the evidence on its removal, or a new rule to revoke. */
export interface Write {
  rule: Rule;
  gone?: Evidence;
}

interface Hold {
  id: HoldId;
  /**
   * Once it has kept a rule out, the rule stays out. Any other hold follows from the calls, and is weighed again when
   * a further call is heard of.
   */
  lasts?: true;
  /** Stops all that one session did in one direction from being undone. Other sessions' rules are weighed apart. */
  onChange?(change: Case): boolean;
  /** Stops one rule, while the others go ahead. */
  onRule?(write: Write, change: Case): boolean;
}

const FAILED_REPLACES_PER_HOUR = 3;

export const HOLDS: readonly Hold[] = [
  // What the settings and the operators have said.
  { id: 'alert-mode', lasts: true, onChange: ({ policy }) => policy.mode === 'alert' || policy.ignore },
  {
    // A pause has been in force at some time since the rule was changed.
    id: 'paused',
    lasts: true,
    onRule: (write, change) => {
      const from = changedAt(write, change);
      return (change.facts.pauses ?? []).some(({ until }) => until > from);
    },
  },
  { id: 'unreadable', lasts: true, onChange: ({ facts }) => !facts.pauses || facts.breaker === 'unreadable' },
  {
    id: 'quarantined',
    lasts: true,
    onChange: (change) =>
      !!change.record.quarantine && (change.record.quarantine.until ?? Number.POSITIVE_INFINITY) > beganAt(change),
  },
  { id: 'managed', lasts: true, onChange: ({ group }) => isManaged(group) },
  { id: 'breaker', lasts: true, onChange: ({ facts }) => facts.breaker === 'open' },

  // The story is not complete.
  { id: 'unsettled', onChange: ({ readiness }) => readiness === 'overdue' },
  {
    // No event says who removed the rule, who completed the loss, who made another change on the same ports, or who
    // added a rule that appeared within the hour.
    id: 'unknown-caller',
    onChange: (change) =>
      change.add.some(({ calls }) => calls.length === 0) ||
      change.revoke.some((rule) => !change.journal.addition(rule)) ||
      (isLossOf(change) && (!!change.completion?.isUnknown || awaitsEvent(change))),
    onRule: ({ gone }) => !!gone && isUnexplained(gone.removal) && gone.removal.since > gone.removal.noticedAt - HOUR,
  },

  // Someone may have meant it.
  {
    // A responder made the change. For a loss: or is at work in the same direction, perhaps locking it down.
    id: 'trusted-caller',
    lasts: true,
    onChange: (change) =>
      callsBehind(change).some(({ caller }) => isTrusted(caller, change.policy.trustedCallers)) ||
      (isLossOf(change) && isResponderAtWork(change)),
    onRule: ({ gone }) => !!gone?.isClosedByTrusted,
  },
  {
    // A person emptied the direction, and the settings do not say who the responders are.
    id: 'maybe-deliberate',
    lasts: true,
    onChange: (change) => isLossOf(change) && mayBeLockedDown(change),
  },
  {
    // Ann revoked this rule. Two minutes later Bob revoked the rest. Only Bob's rules come back.
    id: 'earlier-change',
    lasts: true,
    onChange: ({ completion, add }) =>
      !!completion &&
      !completion.isUnknown &&
      add.some((gone) => completion.sessions.some((session) => session !== sessionBehind(gone))),
    // An edit empties nothing, so it came before the wipe, whoever made it. So did what had left the known good by then.
    onRule: ({ gone }, { ground, completion }) =>
      ground === 'empty-group' &&
      !!gone &&
      (gone.calls.some(({ kind }) => kind === 'modify') ||
        (!gone.isClosedByTrusted &&
          gone.removal.leavesAt <= (completion?.noticedAt ?? 0) &&
          gone.removal.noticedAt !== completion?.noticedAt)),
  },
  {
    // An apply was rejected. The next apply asks for the same list without this rule.
    id: 'superseded',
    lasts: true,
    onRule: ({ gone }) => !!gone?.supersededBy,
  },
  {
    // We undid a change to these rules within a day, and someone has made it again. A failing deploy gets three an hour.
    id: 'repeated',
    onChange: (change) =>
      change.ground === 'failed-replace'
        ? ownWrites(change, HOUR) >= FAILED_REPLACES_PER_HOUR
        : ownWrites(change, DAY) > 0,
  },
  {
    // A deploy tool revoked the rule, and none of its calls failed, so the code no longer has it.
    id: 'deploy-removed',
    onRule: ({ gone }, change) =>
      isLossOf(change) &&
      change.ground !== 'failed-replace' &&
      change.ground !== 'failed-swap' &&
      !change.policy.restoreAfterDeploys &&
      !!gone?.calls.some(({ caller }) => caller.tool),
  },
  {
    // A Delete, even a refused one, came after the rules went or just before.
    id: 'being-deleted',
    lasts: true,
    onChange: (change) =>
      isLossOf(change) &&
      change.record.calls.some(
        (call) => call.kind === 'delete' && call.at + settleTime(call, change.policy) > beganAt(change),
      ),
  },
  {
    id: 'not-in-use',
    onChange: (change) => isLossOf(change) && change.ground !== 'failed-replace' && !change.facts.lookups.inUse(),
  },

  // Being wrong would cost too much.
  {
    // Only a deploy that asked for the rule again at once shows that it is still wanted.
    id: 'sensitive-rule',
    onRule: ({ rule, gone }, { ground, policy, facts }) =>
      gone
        ? !(ground === 'failed-replace' && gone.inOneRun) && isSensitive(rule, policy, facts)
        : namesUnreadList(rule, facts.lookups.prefixLists),
  },
  {
    // Someone added all traffic from their own address. When the group is wiped, that rule does not return with the rest.
    id: 'unvouched',
    onRule: ({ gone }, { facts }) => !!gone && isUnvouched(gone, facts),
  },
  {
    id: 'too-late',
    onRule: (write, change) => isTooLate(write, change),
  },
  {
    id: 'last-rule',
    lasts: true,
    onChange: (change) => {
      const { add, revoke, direction, group, record, context } = change;
      if (revoke.length === 0 || inDirection(knownGood(record, context.now), direction).length === 0) return false;
      const comingBack = add.filter((gone) => holdsOnRule({ rule: gone.rule, gone }, change).length === 0);
      return comingBack.length + without(inDirection(group.rules, direction), revoke).length === 0;
    },
  },
];

/** Gives the holds on each of a change's writes. */
export function holdsOn(change: Case): (write: Write) => HoldId[] {
  const onAll = HOLDS.filter((hold) => hold.onChange?.(change)).map(({ id }) => id);
  return (write) => inListOrder([...onAll, ...holdsOnRule(write, change)]);
}

export function isLasting(id: HoldId): boolean {
  return HOLDS.some((hold) => hold.id === id && hold.lasts);
}

function holdsOnRule(write: Write, change: Case): HoldId[] {
  const kept = write.gone?.removal.keptOut.filter(isLasting) ?? [];
  return [...kept, ...HOLDS.filter((hold) => hold.onRule?.(write, change)).map(({ id }) => id)];
}

function isLossOf({ ground }: Change): boolean {
  return isLoss({ check: ground });
}

function changedAt({ rule, gone }: Write, { journal, decidedAt }: Case): number {
  const calls = gone?.calls ?? [journal.addition(rule)?.call ?? []].flat();
  return Math.min(decidedAt, ...calls.map(({ at }) => at));
}

/** How often the guardrail wrote one of these rules within this time before the change. */
function ownWrites(change: Case, period: number): number {
  const from = beganAt(change) - period;
  const touches = [...rulesOf(change.add), ...change.revoke].flatMap((rule) => change.journal.history(rule));
  return new Set(touches.map(({ call }) => call).filter((call) => isOwn(call) && call.at > from)).size;
}

/** A public peer needs a deploy tool's word for it, or must be a range or a list that was there before the guardrail. */
export function isUnvouched({ rule, removal, calls, inOneRun }: Evidence, { lookups }: Facts): boolean {
  if (inOneRun || removal.owner?.tool || (removal.original && !isSingleAddress(rule.peer))) return false;
  // Taking back an edit that widened the rule lets nobody in who is not let in now.
  if (
    calls.length > 0 &&
    calls.every(
      ({ kind, rules }) =>
        kind === 'modify' && coveredBy(rules.map((each) => ({ ...each, direction: rule.direction })))(rule),
    )
  )
    return false;
  return isPublic(rule.peer, lookups.vpcRanges);
}

function isTooLate(write: Write, change: Case): boolean {
  const { rule, gone } = write;
  const { ground, policy, facts, decidedAt, context } = change;
  const probation = policy.probationSeconds * SECOND;
  // After an outage of the guardrail, or a restore that keeps failing, somebody may be counting on the group as it is.
  if (context.now - (gone ? changedAt(write, change) : decidedAt) > Math.max(HOUR, probation)) return true;
  if (!gone) return false;
  if (ground !== 'failed-replace') return decidedAt - gone.removal.noticedAt > probation;
  // Pipelines often share a session's name, so a late rejection may be another run's, from older code.
  return !gone.inOneRun && (isSensitive(rule, policy, facts) || isPublic(rule.peer, facts.lookups.vpcRanges));
}
