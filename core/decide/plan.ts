import { groupBy } from '../group-by.js';
import { byRule, rulesOf } from '../model/known-rules.js';
import type { CheckId, Finding } from '../policy/finding.js';
import type { HoldId } from '../policy/hold-reasons.js';
import { inListOrder } from '../policy/hold-reasons.js';
import { distinct, without } from '../rules/diff.js';
import type { Direction, Rule } from '../rules/rule.js';
import { DIRECTIONS, inDirection } from '../rules/rule.js';
import { HOUR, MINUTE, SECOND } from '../time.js';
import { directionOf } from '../trail/call.js';
import { unjudgedCalls } from './call-memory.js';
import type { Case, Change } from './change.js';
import { awaitsEvent, completionOf } from './change.js';
import type { Loss } from './checks/losses.js';
import { findLosses } from './checks/losses.js';
import type { Offence } from './checks/offences.js';
import { findOffences } from './checks/offences.js';
import type { Evidence } from './evidence/evidence.js';
import { sessionBehind, weighEvidence } from './evidence/evidence.js';
import type { Facts } from './facts.js';
import type { Write } from './holds.js';
import { holdsOn, isLasting } from './holds.js';
import type { Observation } from './observation.js';
import { callsForJudgement } from './watch/schedule.js';

// Steps 4 to 6 for one observation: what is wrong, what would put it right, and what the holds leave of that.

/** A missing event is waited for this long. */
const EVENT_PATIENCE = 5 * MINUTE;

/** What is to become of one rule. */
export interface Verdict extends Write {
  ground: CheckId;
  /** The check's action is `restore`. */
  wantsRestore: boolean;
  holds: HoldId[];
  /** It is added back or revoked now. */
  isWritten: boolean;
  /** A person has yet to be told of it. */
  isNews: boolean;
  /** They are told then, unless something happens first. */
  waitsUntil?: number;
}

export interface Plan {
  evidence: Evidence[];
  findings: Finding[];
  verdicts: Verdict[];
  /** The offences that are new, or that a late event has let us put right. */
  offences: Offence[];
}

export function plan(observation: Observation, facts: Facts): Plan {
  const { group, readiness } = observation;
  const evidence = weighEvidence(observation, facts);
  const isEarly = readiness === 'failed-replace';
  const heard = directionsHeardOf(observation);
  const isDue = (offence: Offence): boolean => isToBeJudged(offence, heard, observation.context.now);
  const offences = isEarly ? [] : findOffences(observation, facts, evidence).filter(isDue);
  const onOffences = [
    ...groupBy(offences, ({ finding }) => `${finding.direction} ${actionOf(observation, finding)}`).values(),
  ].flatMap((some) => judgeOffences(observation, facts, some));

  const written = onOffences.filter(({ isWritten }) => isWritten);
  const live = [...without(group.rules, rulesOf(written)), ...rulesOf(written.filter(({ gone }) => gone))];
  const isBack = byRule(written);
  const stillGone = evidence.filter(({ rule }) => !isBack(rule));
  const isWaiting = (direction: Direction): boolean =>
    evidence.some(({ rule, removal }) => rule.direction === direction && removal.waitsUntil !== undefined);
  const found = DIRECTIONS.filter((direction) => heard.has(direction) || isWaiting(direction)).map((direction) =>
    findLosses(observation, facts, stillGone, live, direction),
  );
  const losses = found.flatMap((each) => each.losses);
  const byGround = groupBy(
    losses.filter(({ ground, isUrgent }) => !isEarly || (ground === 'failed-replace' && isUrgent)),
    ({ rule, ground }) => `${rule.direction} ${ground}`,
  );
  const onLosses = [...byGround.values()].flatMap((some) =>
    changesBehind(some, losses, observation).flatMap((change) =>
      judgeChange({ ...observation, ...change, facts }, heard.has(change.direction)),
    ),
  );

  return {
    evidence,
    findings: [...found.flatMap((each) => each.findings), ...offences.map(({ finding }) => finding)],
    verdicts: [...withAwaitedRules(onLosses, byRule(onOffences)), ...onOffences],
    offences,
  };
}

type LossChange = Omit<Change, 'add'> & { add: Loss[] };

/** Splits the rules that one check decides about in one direction by the session that removed them. */
function changesBehind(losses: Loss[], all: Loss[], observation: Observation): LossChange[] {
  const [first] = losses;
  if (!first) return [];
  const { ground } = first;
  const { direction } = first.rule;
  const named = all.filter((loss) => loss.namedBy.includes(ground) && loss.rule.direction === direction);
  const completion =
    ground === 'empty-group' || ground === 'lost-rules'
      ? completionOf(ground, direction, named, observation)
      : undefined;
  const decidedAt = observation.context.now;
  return [...groupBy(losses, sessionBehind).values()].map((add) => ({
    ground,
    direction,
    add,
    revoke: [],
    completion,
    decidedAt,
  }));
}

function judgeChange(change: Omit<Case, 'add'> & LossChange, isHeardOf: boolean): Verdict[] {
  const { add, ground, policy, context } = change;
  // Only a further call can lift a hold. The mere passing of time does not.
  const weigh = isHeardOf ? holdsOn(change) : undefined;
  const isAwaiting = awaitsEvent(change);
  return add.map((gone) => {
    const { rule, removal, wantsRestore, isNews } = gone;
    const holds = weigh?.({ rule, gone }) ?? removal.keptOut;
    // A rule that EC2 refused us was told of and has no hold. It is not tried again.
    const isWritten = !!weigh && wantsRestore && holds.length === 0 && (isNews || removal.keptOut.length > 0);
    const isOnlyAwaiting = isAwaiting && wantsRestore && holds.every((hold) => hold === 'unknown-caller');
    // A group that nothing uses is probably being deleted, and then nobody needs to hear of it.
    const patience = holds.includes('not-in-use')
      ? policy.probationSeconds * SECOND
      : isOnlyAwaiting
        ? EVENT_PATIENCE
        : 0;
    const until = removal.noticedAt + patience;
    const waitsUntil = isNews && !isWritten && until > context.now ? until : undefined;
    return { rule, gone, ground, wantsRestore, holds, isWritten, isNews, waitsUntil };
  });
}

/** While an event is awaited, so is the alert about the rest of that direction's loss. A hold under one check holds under all. */
function withAwaitedRules(verdicts: readonly Verdict[], onOffence: (rule: Rule) => Verdict | undefined): Verdict[] {
  const awaiting = groupBy(
    verdicts.filter(({ waitsUntil, holds }) => waitsUntil && !holds.includes('not-in-use')),
    ({ rule }) => rule.direction,
  );
  return verdicts.map((verdict) => {
    const other = onOffence(verdict.rule);
    if (other?.wantsRestore && other.holds.length > 0)
      return { ...verdict, holds: inListOrder([...verdict.holds, ...other.holds]), isWritten: false };
    const waitsUntil = verdict.waitsUntil ?? awaiting.get(verdict.rule.direction)?.[0]?.waitsUntil;
    return verdict.isNews && !verdict.isWritten ? { ...verdict, waitsUntil } : verdict;
  });
}

/** An offence that is open already is judged again only when the event that it lacked may have come, within an hour. */
function isToBeJudged({ finding, incident, revoke, add }: Offence, heard: Set<Direction>, now: number): boolean {
  if (!incident) return true;
  if (!heard.has(finding.direction) || now > (incident.renewedAt ?? incident.since) + HOUR) return false;
  const offender = byRule(incident.offending);
  const holds = [
    ...revoke.flatMap((rule) => offender(rule)?.holds ?? []),
    ...add.flatMap(({ removal }) => removal.keptOut),
  ];
  return holds.includes('unknown-caller') && !holds.some(isLasting);
}

function judgeOffences(observation: Observation, facts: Facts, offences: Offence[]): Verdict[] {
  const [first] = offences;
  if (!first) return [];
  const { check: ground, direction } = first.finding;
  const { now } = observation.context;
  const add = [...new Set(offences.flatMap((offence) => offence.add))];
  const revoke = distinct(offences.flatMap((offence) => offence.revoke));
  const weigh = holdsOn({
    ...observation,
    facts,
    ground,
    direction,
    add,
    revoke,
    decidedAt: now,
  });
  const wantsRestore = actionOf(observation, first.finding) === 'restore';
  return offences.flatMap(({ finding, incident, ...offence }) =>
    [...offence.add.map((gone) => ({ rule: gone.rule, gone })), ...offence.revoke.map((rule) => ({ rule }))].map(
      (write) => {
        const holds = weigh(write);
        return {
          ...write,
          ground: finding.check,
          wantsRestore,
          holds,
          isWritten: wantsRestore && holds.length === 0,
          isNews: !incident,
        };
      },
    ),
  );
}

function actionOf({ policy }: Observation, { check }: Finding): string {
  return policy.checks[check].action;
}

/** The directions in which a rule has come or gone, or a call has been heard of, since the last judgement. */
function directionsHeardOf({ record, journal, group, removals, context }: Observation): Set<Direction> {
  const unjudged = new Set(unjudgedCalls(record));
  const vague = [...unjudged].filter(
    (call) => call.result !== 'ok' && call.kind !== 'redescribe' && callsForJudgement(call),
  );
  const changed = [
    ...without(group.rules, rulesOf(record.present)),
    ...rulesOf(removals.filter(({ noticedAt }) => noticedAt === context.now)),
  ];
  return new Set(
    DIRECTIONS.filter(
      (direction) =>
        inDirection(changed, direction).length > 0 ||
        journal.touches(direction).some(({ call }) => unjudged.has(call)) ||
        vague.some((call) => (directionOf(call) ?? direction) === direction),
    ),
  );
}
