import { type Rule, ruleKey } from '../rules/rule.js';
import { HOUR, MINUTE } from '../time.js';
import { type Entry, timeOf } from './entry.js';

/** A restore is tried for an hour, and its alert follows the last write. */
export const LONGEST_RESTORE = HOUR + 10 * MINUTE;

/**
 * Gives each of the guardrail's calls the incident and the reason from the alert that announced it. A write whose event
 * is late or lost gets an entry from that alert. `entries` are one group's, oldest first.
 */
export function withOwnWrites(entries: readonly Entry[]): Entry[] {
  const reasons = new Map<Entry, Partial<Entry>>();
  const standIns: Entry[] = [];
  let unannounced: Entry[] = [];
  for (const entry of entries) {
    if (entry.byGuardrail) unannounced.push(entry);
    if (!announcesWrites(entry) && !(entry.kind === 'operator' && unannounced.length > 0)) continue;
    const calls = unannounced.filter((call) => timeOf(call) >= timeOf(entry) - LONGEST_RESTORE);
    const { incidentId, why, action, reason } = entry;
    const isOf = (call: Entry): boolean =>
      call.error || call.kind === 'redescribe' ? true : sharesRules(call, [...entry.added, ...entry.removed]);
    for (const call of calls.filter(isOf)) reasons.set(call, { incidentId, why, action, reason });
    unannounced = calls.filter((call) => !reasons.has(call));
    standIns.push(...standIn(entry, 'authorize', calls), ...standIn(entry, 'revoke', calls));
  }
  return [...entries.map((entry) => (reasons.has(entry) ? { ...entry, ...reasons.get(entry) } : entry)), ...standIns];
}

export function announcesWrites({ kind, added, removed }: Entry): boolean {
  return (kind === 'alert' || kind === 'operator') && added.length + removed.length > 0;
}

function standIn({ alert: _alert, ...announcement }: Entry, kind: 'authorize' | 'revoke', calls: Entry[]): Entry[] {
  const list = kind === 'authorize' ? 'added' : 'removed';
  const isShown = namedBy(calls.filter((call) => call.kind === kind && !call.error));
  const rules = announcement[list].filter((rule) => !isShown(rule));
  const id = `${announcement.id}-${kind}`;
  const entry = { ...announcement, id, kind, caller: null, byGuardrail: true, added: [], removed: [], [list]: rules };
  return rules.length > 0 ? [entry] : [];
}

function sharesRules(call: Entry, rules: readonly Rule[]): boolean {
  return rules.some(namedBy([call]));
}

function namedBy(calls: readonly Entry[]): (rule: Rule) => boolean {
  const names = new Set(
    calls.flatMap(({ added, removed, ruleIds = [] }) => [...ruleIds, ...[...added, ...removed].map(ruleKey)]),
  );
  return (rule) => names.has(ruleKey(rule)) || names.has(rule.id ?? '');
}
