import { ruleKey } from '../rules/rule.js';
import type { Entry } from './entry.js';
import { changesRules, type GroupState } from './group-state.js';

/** Where nothing says otherwise, the calls of one second are a replace, and the guardrail's answer it. */
const USUAL_ORDER: Entry['kind'][] = [
  'unexplained',
  'create',
  'revoke',
  'authorize',
  'modify',
  'redescribe',
  'delete',
  'operator',
  'alert',
];

/** With an event lost, no order may be possible. The search then gives up after this many dead ends. */
const MOST_DEAD_ENDS = 300;

/**
 * The entries of one time, in the order in which they were made. CloudTrail's times have whole seconds, but a rule can
 * only be revoked or edited while it is there, and only be added while it is not. `state` is the group before them.
 */
export function inOrderOfCalls(entries: readonly Entry[], state: GroupState): Entry[] {
  const usual = entries.toSorted((a, b) => rankOf(a) - rankOf(b) || (a.id < b.id ? -1 : 1));
  if (usual.filter(changesRules).length < 2) return usual;
  const deadEnds = new Set<string>();
  const search = (left: Entry[], before: GroupState): Entry[] | undefined => {
    if (left.length === 0) return [];
    const name = left.map(({ id }) => id).join();
    for (const entry of left) {
      if (deadEnds.has(name) || deadEnds.size > MOST_DEAD_ENDS) return undefined;
      const others = left.filter((other) => other !== entry);
      const whole = before.withRules(entry);
      if (!canComeNext(whole, others, before)) continue;
      const rest = search(others, before.after(whole));
      if (rest) return [entry, ...rest];
      // A call that changes nothing cannot have been what led to the dead end.
      if (!changesRules(entry)) break;
    }
    deadEnds.add(name);
  };
  // An unexplained change may be one of these calls, seen before its event came.
  const noticed = usual.filter(({ kind }) => kind === 'unexplained');
  const calls = usual.slice(noticed.length);
  return [...noticed, ...(search(calls, state) ?? calls)];
}

function rankOf({ kind, error, byGuardrail }: Entry): number {
  const place = byGuardrail ? USUAL_ORDER.indexOf('redescribe') : USUAL_ORDER.indexOf(kind);
  return 2 * place + Number(!!error);
}

function canComeNext(entry: Entry, others: readonly Entry[], state: GroupState): boolean {
  if (!changesRules(entry)) return entry.error ? !isAfterRevokes(entry, others) : !others.some(changesRules);
  if (entry.kind === 'delete') return !others.some(changesRules);
  const named = new Set(namedIds(entry));
  const mustBeEarlier = (other: Entry): boolean =>
    changesRules(other) &&
    (other.kind === 'create' ||
      other.added.some(({ id = '' }) => named.has(id)) ||
      (entry.kind === 'revoke' && other.kind === 'modify' && namedIds(other).some((id) => named.has(id))));
  const going = new Set(entry.removed.map(ruleKey));
  return (
    !others.some(mustBeEarlier) &&
    entry.removed.every((rule) => state.has(rule) !== false) &&
    entry.added.every((rule) => going.has(ruleKey(rule)) || !state.has(rule))
  );
}

/** A failed Authorize is what is left of its session's replace. */
function isAfterRevokes({ kind, caller }: Entry, others: readonly Entry[]): boolean {
  const isOwnRevoke = (other: Entry): boolean =>
    other.kind === 'revoke' && !other.error && other.caller?.arn === caller?.arn;
  return kind === 'authorize' && others.some(isOwnRevoke);
}

/** The rules that a call needed to be there. */
function namedIds({ removed, requested = [], ruleIds = [] }: Entry): string[] {
  return [...ruleIds, ...[...removed, ...requested].flatMap(({ id }) => id ?? [])];
}
