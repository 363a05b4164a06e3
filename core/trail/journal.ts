import * as z from 'zod/mini';
import { groupBy } from '../group-by.js';
import { distinct } from '../rules/diff.js';
import type { Direction } from '../rules/rule.js';
import { type Rule, ruleKey } from '../rules/rule.js';
import { wholeSecond } from '../time.js';
import type { Caller } from './call.js';
import { callSchema, directionOf } from './call.js';

export const notedCallSchema = z.extend(callSchema, {
  /** Its place in the order of arrival, which says nothing of the order in which calls were made. */
  seq: z.number(),
  notedAt: z.number(),
  /** Set on the guardrail's own writes: the `seq` of the last call that it knew of when it decided on them. */
  ownAfter: z.optional(z.number()),
});
export type NotedCall = z.infer<typeof notedCallSchema>;

/** What one successful call did to one rule. */
export interface Touch {
  call: NotedCall;
  effect: 'added' | 'removed';
  rule: Rule;
}

/** A rule that has been seen in the group, and since when it has been there without a break. */
interface Sighting {
  rule: Rule;
  since: number;
}

const KIND_ORDER = ['authorize', 'modify', 'revoke'];

/** A group's calls, rule by rule: who changed each one, and in which order. */
export class Journal {
  private readonly sightings: Map<string, Sighting>;
  private readonly histories = new Map<string, Touch[]>();
  private readonly failures: Map<string, { call: NotedCall }[]>;
  private readonly answers = new Map<string, unknown>();
  private readonly requestsByRole: Map<string, NotedCall[]>;
  private readonly touchesByDirection: Map<Direction, Touch[]>;

  /** `known` lists an id's older version first. */
  constructor(calls: readonly NotedCall[], known: readonly Sighting[], live: readonly Rule[]) {
    this.sightings = new Map(known.map((each) => [ruleKey(each.rule), each]));
    const seenIds = new Set([...known.map((each) => each.rule.id), ...live.map((rule) => rule.id)]);
    for (const [key, touches] of groupBy(touchesOf(calls, known, live), (touch) => ruleKey(touch.rule))) {
      this.histories.set(key, inOrder(touches, this.sightings.has(key), seenIds));
    }
    this.touchesByDirection = groupBy([...this.histories.values()].flat(), ({ rule }) => rule.direction);
    const requests = calls.filter((call) => call.kind === 'authorize').sort((a, b) => a.at - b.at);
    this.requestsByRole = groupBy(requests, (call) => `${call.caller.arn} ${directionOf(call)}`);
    const failed = requests.filter((call) => call.result !== 'ok');
    const asked = failed.flatMap((call) => distinct(call.rules).map((rule) => ({ call, rule })));
    this.failures = groupBy(asked, ({ rule }) => ruleKey(rule));
  }

  /** Works an answer out once. A call may name a thousand rules, and each of them asks the same about it. */
  once<Answer>(question: string, workOut: () => Answer): Answer {
    if (!this.answers.has(question)) this.answers.set(question, workOut());
    return this.answers.get(question) as Answer;
  }

  allHistories(): Touch[][] {
    return [...this.histories.values()];
  }

  history(rule: Rule): Touch[] {
    return this.histories.get(ruleKey(rule)) ?? [];
  }

  touches(direction: Direction): Touch[] {
    return this.touchesByDirection.get(direction) ?? [];
  }

  /** The Authorize calls of this role or user, in any session and with any result, oldest first. */
  requests({ arn }: Caller, direction: Direction): NotedCall[] {
    return this.requestsByRole.get(`${arn} ${direction}`) ?? [];
  }

  sighting(rule: Rule): Sighting | undefined {
    return this.sightings.get(ruleKey(rule));
  }

  /** The Authorize calls that named the rule and did not succeed. */
  failedRequests(rule: Rule): NotedCall[] {
    return (this.failures.get(ruleKey(rule)) ?? []).map(({ call }) => call);
  }

  /** The call that explains why a live rule is there. */
  addition(rule: Rule): Touch | undefined {
    const last = this.history(rule).at(-1);
    return last?.effect === 'added' && (last.rule.id ?? rule.id) === rule.id ? last : undefined;
  }

  /**
   * The calls that explain why a rule is missing. There is more than one when an event between them is lost. A revoke
   * from before the rule last came back explains nothing.
   */
  removals(rule: Rule): Touch[] {
    const history = this.history(rule);
    const lastAdded = history.findLastIndex((touch) => touch.effect === 'added');
    const { rule: seen, since = 0 } = this.sighting(rule) ?? {};
    const isSeenCopy = (touch: Touch | undefined): boolean => seen?.id !== undefined && touch?.rule.id === seen.id;
    // A read may show a rule for a while after its Revoke, so its id says more than the time at which it was seen.
    const isAfter = (touch: Touch): boolean =>
      touch.call.at >= wholeSecond(since) || isSeenCopy(touch.call.kind === 'revoke' ? touch : history[lastAdded]);
    return history.slice(lastAdded + 1).filter(isAfter);
  }
}

function touchesOf(calls: readonly NotedCall[], known: readonly Sighting[], live: readonly Rule[]): Touch[] {
  const versions = new Map(known.toReversed().map(({ rule }) => [rule.id, rule]));
  const current = new Map(live.map((rule) => [rule.id, rule]));
  const touches: Touch[] = [];
  const successful = calls.filter((call) => call.result === 'ok' && KIND_ORDER.includes(call.kind));
  successful.sort((a, b) => a.at - b.at || KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));

  for (const call of successful) {
    if (call.kind === 'revoke') {
      const byId = (call.ruleIds ?? []).flatMap((id) => versions.get(id) ?? current.get(id) ?? []);
      for (const rule of [...call.rules, ...byId]) touches.push({ call, effect: 'removed', rule });
      continue;
    }
    for (const named of call.rules) {
      const before = call.kind === 'modify' ? versions.get(named.id) : undefined;
      const direction = call.kind === 'modify' ? (before ?? current.get(named.id))?.direction : named.direction;
      if (!direction) continue;
      const rule = { ...named, direction };
      if (before && ruleKey(before) === ruleKey(rule)) continue;
      if (before) touches.push({ call, effect: 'removed', rule: before });
      touches.push({ call, effect: 'added', rule });
      if (rule.id) versions.set(rule.id, rule);
    }
  }
  return touches;
}

/**
 * A replace takes less than the second that CloudTrail's times resolve. But successful calls on one rule must take
 * turns, so counting those of one second tells whether the rule was there at its end.
 */
function inOrder(touches: Touch[], wasKnown: boolean, seenIds: Set<string | undefined>): Touch[] {
  let present = wasKnown;
  return [...groupBy(touches, (touch) => touch.call.at).values()].flatMap((sameSecond) => {
    const added = sameSecond.filter((touch) => touch.effect === 'added');
    const removed = sameSecond.filter((touch) => touch.effect === 'removed');
    const survived = ({ rule: { id } }: Touch): boolean =>
      id !== undefined && seenIds.has(id) && !removed.some((touch) => touch.rule.id === id);
    if (added.length !== removed.length) present = added.length > removed.length;
    else if (added.some(survived)) present = true;
    else if (added.every(({ rule }) => rule.id && removed.some((touch) => touch.rule.id === rule.id))) present = false;
    added.sort((a, b) => Number(survived(a)) - Number(survived(b)));
    if (present) return [...removed, ...added];
    // The copy that a read has shown went before the one that was added and revoked within this second.
    const isOfNewCopy = ({ rule: { id } }: Touch): boolean =>
      id !== undefined && added.some(({ rule }) => rule.id === id);
    const first = removed.some(isOfNewCopy)
      ? removed.filter((touch) => touch.rule.id && seenIds.has(touch.rule.id) && !isOfNewCopy(touch))
      : [];
    return [...first, ...added, ...removed.filter((touch) => !first.includes(touch))];
  });
}

/** A write of the guardrail's, by itself or for an operator. */
export function isOwn({ ownAfter }: NotedCall): boolean {
  return ownAfter !== undefined;
}
