import type { Removal } from '../../model/known-rules.js';
import { rulesOf, wasLeftOut } from '../../model/known-rules.js';
import { openToWorld } from '../../policy/checks/open-to-world.js';
import type { Policy } from '../../policy/policy.js';
import { isTrusted } from '../../policy/trust.js';
import { isSingleAddress } from '../../rules/peers.js';
import type { Rule } from '../../rules/rule.js';
import { isAllowAllEgress, ruleKey, ruleKeys } from '../../rules/rule.js';
import { portsKey } from '../../rules/traffic.js';
import { SECOND, wholeSecond } from '../../time.js';
import { sessionOf } from '../../trail/call.js';
import type { Journal, NotedCall } from '../../trail/journal.js';
import type { Facts } from '../facts.js';
import type { Observation } from '../observation.js';
import { failureOf, needsNoWait } from './failure.js';
import { INTENDED } from './intended.js';
import { isMadeGood, supersedingCall } from './later-requests.js';

// Step 4: what the calls say about each removed rule.

export interface Evidence {
  rule: Rule;
  removal: Removal;
  /** The calls that removed it. There is none until an event says, and more than one if an event between them is lost. */
  calls: NotedCall[];
  /** The first request in which the session that revoked it failed to add it again. */
  askedAgain?: NotedCall;
  /** That request came so soon that it is surely of the same run as the Revoke. */
  inOneRun: boolean;
  /** That deploy has failed for good, so there is no need to wait for the group to settle. */
  isUrgent: boolean;
  /** A later apply that has left it out. */
  supersededBy?: NotedCall;
  /** Since it went, a rule with the same protocol and ports has come or gone, and that event has not arrived. */
  lacksEvent: boolean;
  /** The session failed to add other rules again, and did not ask for this one. */
  isDropped: boolean;
  /** The session's request for something else, which failed and has not been made good. */
  swappedFor?: NotedCall;
  /** It was edited into another rule, which went before any read showed it. */
  standsForEdit: boolean;
  intended?: (typeof INTENDED)[number];
  /** A trusted caller removed it, or has tried to at about that time or since. */
  isClosedByTrusted: boolean;
}

export function weighEvidence(observation: Observation, facts: Facts): Evidence[] {
  const { removals, journal, policy, trustedCalls } = observation;
  const trustedRevokes = trustedCalls.filter(({ kind, result }) => kind === 'revoke' && result !== 'denied');
  const lastTried = new Map(
    trustedRevokes
      .sort((a, b) => a.at - b.at)
      .flatMap(({ at, rules, ruleIds = [] }) => [...rules.map(ruleKey), ...ruleIds].map((name) => [name, at] as const)),
  );
  const byTime = observation.unexplained.toSorted((a, b) => a.noticedAt - b.noticedAt);
  const lastUnexplained = new Map(byTime.map(({ rule, noticedAt }) => [portsKey(rule), noticedAt]));
  const seen = ruleKeys(rulesOf([...observation.present, ...removals]));
  return removals.map((known) => {
    const { rule } = known;
    const calls = journal.removals(rule).map(({ call }) => call);
    const failure = failureOf(rule, journal, policy);
    const { kind, revoke, requests = [] } = failure ?? {};
    const askedAgain = kind === 'asked-again' ? requests[0] : undefined;
    // A rule that was told of as left out is news again once another resource of that apply turns out to have asked for it.
    const removal = askedAgain && wasLeftOut(known) ? { ...known, told: undefined } : known;
    const swappedFor =
      kind === 'other' ? requests.findLast((failed) => !isMadeGood(failed, rule, observation)) : undefined;
    const goneAt = calls[0]?.at ?? removal.noticedAt;
    const triedAt = Math.max(lastTried.get(ruleKey(rule)) ?? 0, lastTried.get(rule.id ?? '') ?? 0);
    return {
      rule,
      removal,
      calls,
      askedAgain,
      inOneRun: !!askedAgain && !!revoke && askedAgain.at - revoke.at <= policy.deploySettleSeconds * SECOND,
      isUrgent: needsNoWait(failure),
      supersededBy:
        askedAgain &&
        revoke &&
        supersedingCall(rule, { failed: askedAgain, revoke }, journal, () => isSensitive(rule, policy, facts)),
      lacksEvent: calls.length > 0 && (lastUnexplained.get(portsKey(rule)) ?? 0) >= removal.noticedAt,
      isDropped: kind === 'dropped',
      swappedFor,
      standsForEdit: calls.some(
        ({ kind, rules }) =>
          kind === 'modify' &&
          rules.some((edit) => edit.id === rule.id && !seen.has(ruleKey({ ...edit, direction: rule.direction }))),
      ),
      intended:
        askedAgain || swappedFor ? undefined : INTENDED.find(({ applies }) => applies(removal, calls, observation)),
      isClosedByTrusted:
        triedAt >= Math.max(wholeSecond(removal.since), goneAt - policy.probationSeconds * SECOND) ||
        calls.some(({ caller }) => isTrusted(caller, policy.trustedCallers)),
    };
  });
}

/** It allows all egress, or matches `open-to-world`, whether or not that check is on. */
export function isSensitive(rule: Rule, { checks }: Policy, { lookups }: Facts): boolean {
  return isAllowAllEgress(rule) || openToWorld([rule], checks['open-to-world'], lookups.prefixLists).length > 0;
}

/** The session that removed it. Undefined if no event says, or if the events name several. */
export function sessionBehind({ calls }: Evidence): string | undefined {
  const [session, ...others] = new Set(calls.map(sessionOf));
  return others.length === 0 ? session : undefined;
}

/** That a range was a visitor's is a guess. It is enough to leave the rule out, but not to end an incident that is open. */
export function isSurelyIntended({ rule, intended }: Evidence): boolean {
  return !!intended && (intended.id !== 'visit' || isSingleAddress(rule.peer));
}

/** Whoever removed it has since shown that they can do without it. */
export function isLetGo(evidence: Evidence, journal: Journal): boolean {
  const { removal, calls, askedAgain, supersededBy, isDropped, swappedFor } = evidence;
  if (supersededBy) {
    const wasRevoked = (rule: Rule): boolean => journal.history(rule).some(({ effect }) => effect === 'removed');
    return supersededBy.result === 'ok' || supersededBy.rules.some(wasRevoked);
  }
  return isDropped || (removal.told === 'failed-swap' && calls.length > 0 && !swappedFor && !askedAgain);
}
