import type { Direction, Rule } from '../rules/rule.js';
import { ruleKey } from '../rules/rule.js';
import type { Call } from '../trail/call.js';

/**
 * A Modify says all about a rule but its direction. This gives it, by the rule's id, where another input does. `calls`
 * are one group's, oldest first, and `listed` are its rules after them.
 */
export function directionsOfEdited(calls: readonly Call[], listed: readonly Rule[]): Map<string, Direction> {
  const done = calls.filter(({ result }) => result === 'ok');
  if (!done.some(({ kind }) => kind === 'modify')) return new Map();
  const directed = done.flatMap(({ kind, rules }) => (kind === 'authorize' || kind === 'revoke' ? rules : []));
  const directions = new Map([...directed, ...listed].flatMap(({ id, direction }) => (id ? [[id, direction]] : [])));

  // A listing may have no ids. But a rule that no later call touches is in it as its last Modify left it.
  const listedAs = new Map<string, Direction | undefined>();
  for (const rule of listed)
    listedAs.set(trafficKey(rule), listedAs.has(trafficKey(rule)) ? undefined : rule.direction);
  const touchedLater = new Set<string>();
  for (const { kind, rules, ruleIds = [] } of done.toReversed()) {
    for (const rule of rules) {
      const [key, { id = '' }] = [trafficKey(rule), rule];
      const direction = kind === 'modify' && !touchedLater.has(key) && !touchedLater.has(id) && listedAs.get(key);
      if (id && direction && !directions.has(id)) directions.set(id, direction);
      touchedLater.add(key).add(id);
    }
    for (const id of ruleIds) touchedLater.add(id);
  }
  return directions;
}

function trafficKey(rule: Rule): string {
  return ruleKey({ ...rule, direction: 'ingress' });
}
