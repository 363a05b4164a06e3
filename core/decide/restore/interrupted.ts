import type { Skipped } from '../../alerts/alert.js';
import { groupBy } from '../../group-by.js';
import { byRule, rulesOf } from '../../model/known-rules.js';
import type { GroupRecord, Restore } from '../../model/record.js';
import type { CheckId } from '../../policy/finding.js';
import { isLoss } from '../../policy/finding.js';
import { without } from '../../rules/diff.js';
import { ruleKey, ruleKeys } from '../../rules/rule.js';
import { HOUR, SECOND } from '../../time.js';
import type { Touch } from '../../trail/journal.js';
import type { Evidence } from '../evidence/evidence.js';
import { weighEvidence } from '../evidence/evidence.js';
import type { Facts } from '../facts.js';
import { outlook } from '../forecast.js';
import type { Write } from '../holds.js';
import { holdsOn } from '../holds.js';
import { needingForce, whenNamed } from '../incidents/force.js';
import type { Observation } from '../observation.js';
import { heldBack, skip } from '../skipped.js';
import { MAX_READ_LAG } from '../watch/schedule.js';
import type { Writes } from './progress.js';
import { byOperator, skipAll, unwritten, wentAgain, withProgress } from './progress.js';

/** An interrupted restore, less what has been overtaken since it was decided. It can only shrink. */
export function remainderOf(read: Observation, restore: Restore, facts: Facts): Restore {
  const { record, group, journal } = read;
  const { add } = unwritten(restore, group.rules);
  const wasBack = add.filter((rule) => wentAgain(rule, restore, journal));
  // Whether the latest word on a missing rule is that someone added or revoked it, the decision did not rest on it.
  const isNews = ({ call }: Touch): boolean => call.seq > restore.decidedAfter;
  const mayHaveBeenOurs = changedUnknownRule(record, restore);
  const closed = without(add, wasBack).filter(
    (rule) => mayHaveBeenOurs || [...journal.removals(rule), ...journal.history(rule).slice(-1)].some(isNews),
  );
  const open = withProgress(restore, {
    written: wasBack.map(ruleKey),
    skipped: closed.map((rule) => skip(rule, 'add', 'closed-again')),
  });
  const writes = unwritten(open, group.rules);
  // Our own writes enter the journal only when the restore ends.
  const ours = ruleKeys(restore.add);
  const unexplained = read.unexplained.filter(({ rule }) => !ours.has(ruleKey(rule)));
  const observation = { ...read, readiness: 'settled' as const, unexplained };
  return withProgress(open, {
    written: [],
    skipped: byOperator(restore)
      ? stoppedOrder(observation, restore, writes, facts)
      : heldNow(observation, restore, writes, facts),
  });
}

/**
 * The remainder gives rules up for want of an event. That is not final while the event may be on its way, and while reads
 * may still hide what an earlier attempt wrote.
 */
export function isPremature(remainder: Restore, { skipped, decidedAt }: Restore, now: number): boolean {
  const lacksEvent = ({ change, cause }: Skipped): boolean => change === 'add' && cause === 'unknown-caller';
  return now < decidedAt + MAX_READ_LAG && remainder.skipped.slice(skipped.length).some(lacksEvent);
}

/** Steps 4 to 6 once more, with the calls and the facts of now. */
function heldNow(
  observation: Observation,
  { add, decidedAt, alert }: Restore,
  writes: Writes,
  facts: Facts,
): Skipped[] {
  const ours = ruleKeys(add);
  const evidenceOn = byRule(weighEvidence(observation, facts));
  const offence = alert.findings.find((finding) => !isLoss(finding))?.check ?? 'open-to-world';
  const groundOf = ({ gone }: Write): CheckId => gone?.removal.told ?? offence;
  const all: Write[] = [
    ...writes.add.map((rule) => ({ rule, gone: evidenceOn(rule) })),
    ...writes.revoke.map((rule) => ({ rule })),
  ];
  const hasLapsed = ({ rule, gone }: Write): boolean => ours.has(ruleKey(rule)) && !(gone && isStillWanted(gone));
  const changes = groupBy(
    all.filter((write) => !hasLapsed(write)),
    (write) => `${write.rule.direction} ${groundOf(write)}`,
  );
  const held = [...changes.values()].flatMap((some) => {
    const [first] = some;
    if (!first) return [];
    const change = {
      ground: groundOf(first),
      direction: first.rule.direction,
      decidedAt,
    };
    // Whether the revokes would empty a direction is seen after the adds, from what really came back.
    const weigh = holdsOn({
      ...observation,
      ...change,
      facts,
      add: some.flatMap(({ gone }) => gone ?? []),
      revoke: rulesOf(some.filter(({ gone }) => !gone)),
    });
    return some.flatMap((write) => {
      const hold = weigh(write).find((id) => id !== 'last-rule');
      return hold ? heldBack(write.rule, write.gone ? 'add' : 'revoke', hold) : [];
    });
  });
  return [...all.filter(hasLapsed).map(({ rule }) => skip(rule, 'add', 'closed-again')), ...held];
}

/** No event has come that would have led to another verdict. */
function isStillWanted({ removal: { told }, intended, isDropped, swappedFor }: Evidence): boolean {
  return !intended && !isDropped && (told === 'failed-swap') === !!swappedFor;
}

/** No hold applies to an operator's request. But a later pause stops a restore, and after an hour nobody expects it. */
function stoppedOrder(
  observation: Observation,
  { alert, decidedAt, isCareful }: Restore,
  writes: Writes,
  facts: Facts,
): Skipped[] {
  const { policy, context } = observation;
  if (alert.operator?.action === 'quarantine') return [];
  const isLate = context.now > decidedAt + Math.max(HOUR, policy.probationSeconds * SECOND);
  const hold = isLate ? 'too-late' : facts.pauses?.some(({ from }) => from > decidedAt) ? 'paused' : undefined;
  if (hold) return skipAll(writes, (rule, change) => heldBack(rule, change, hold));
  if (!isCareful) return [];
  // Whether an earlier change or a trusted caller's is to be undone was settled by what the request named.
  const removalOf = byRule(outlook(observation, facts).record.removals);
  const removals = writes.add
    .flatMap((rule) => removalOf(rule) ?? [])
    .map((removal) => ({
      ...removal,
      excused: undefined,
      keptOut: whenNamed(removal.keptOut),
    }));
  return needingForce(removals, policy, facts.lookups.prefixLists);
}

/** Someone modified or revoked, by id, a rule that we never heard of. An Authorize whose answer was lost makes those. */
function changedUnknownRule({ calls, seen, present, removals }: GroupRecord, { decidedAfter }: Restore): boolean {
  const successful = calls.filter(({ result }) => result === 'ok');
  const authorized = successful.flatMap(({ kind, rules }) => (kind === 'authorize' ? rules : []));
  const known = new Set([...seen, ...rulesOf(present), ...rulesOf(removals), ...authorized].map(({ id }) => id));
  return successful
    .filter(({ seq, kind }) => seq > decidedAfter && (kind === 'modify' || kind === 'revoke'))
    .flatMap(({ kind, rules, ruleIds = [] }) => [...ruleIds, ...(kind === 'modify' ? rules.map(({ id }) => id) : [])])
    .some((id) => !known.has(id));
}
