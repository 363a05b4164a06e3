import type { Rule } from '../../rules/rule.js';
import { peerKey, ruleKey, ruleKeys } from '../../rules/rule.js';
import { portsKey } from '../../rules/traffic.js';
import { SECOND } from '../../time.js';
import { sessionOf } from '../../trail/call.js';
import type { Journal, NotedCall } from '../../trail/journal.js';
import type { Observation } from '../observation.js';
import { RACE } from './failure.js';

// What a role's later Authorize calls say about one of its requests that failed.

/**
 * The latest word: a later apply that leaves this rule out. It shares a rule with the failed request, which tells it from
 * another resource of the same apply. For a sensitive rule it is enough to have the same protocol and ports, or to share
 * a rule with the Revoke.
 */
export function supersedingCall(
  rule: Rule,
  { failed, revoke }: { failed: NotedCall; revoke: NotedCall },
  journal: Journal,
  isSensitive: () => boolean,
): NotedCall | undefined {
  // What `run` reports is of the apply that failed, whenever it is dated.
  const later = journal
    .requests(failed.caller, rule.direction)
    .filter(({ at, reportedSince }) => at > failed.at + RACE && reportedSince === undefined);
  const isTheWord = (call: NotedCall): boolean =>
    sharesRule(call, failed) ||
    ((contentsOf(call).ports.has(portsKey(rule)) || sharesRule(call, revoke)) && isSensitive());
  return later.findLast((call) => !contentsOf(call).keys.has(ruleKey(rule)) && isTheWord(call));
}

/** What the failed request asked for has been added since, or its role has added a corrected version of it. */
export function isMadeGood(failed: NotedCall, lost: Rule, { journal, policy, isLive }: Observation): boolean {
  const came = (rule: Rule): boolean =>
    isLive(rule) || journal.history(rule).some(({ effect, call }) => effect === 'added' && call.at >= failed.at);
  if (failed.rules.length > 0 && failed.rules.every(came)) return true;
  // An apply goes on after a failure, and what its other resources add corrects nothing.
  const from = failed.at + (failed.caller.tool ? policy.deploySettleSeconds * SECOND : 0);
  return journal.requests(failed.caller, lost.direction).some((call) => {
    if (call.result !== 'ok' || call.at < (sessionOf(call) === sessionOf(failed) ? from : failed.at)) return false;
    const { ports, peers } = contentsOf(call);
    const resembles = (rule: Rule): boolean => ports.has(portsKey(rule)) || peers.has(peerKey(rule.peer));
    return resembles(lost) || failed.rules.some(resembles);
  });
}

interface Contents {
  keys: Set<string>;
  ports: Set<string>;
  peers: Set<string>;
  shares: Map<NotedCall, boolean>;
}

/** A call may name a thousand rules, and be asked about each of them. */
const contents = new WeakMap<NotedCall, Contents>();

function contentsOf(call: NotedCall): Contents {
  const found = contents.get(call) ?? {
    keys: ruleKeys(call.rules),
    ports: new Set(call.rules.map(portsKey)),
    peers: new Set(call.rules.map(({ peer }) => peerKey(peer))),
    shares: new Map(),
  };
  contents.set(call, found);
  return found;
}

function sharesRule(call: NotedCall, other: NotedCall): boolean {
  const { keys, shares } = contentsOf(call);
  const answer = shares.get(other) ?? other.rules.some((rule) => keys.has(ruleKey(rule)));
  shares.set(other, answer);
  return answer;
}
