import type { GroupInfo } from '../rules/group.js';
import type { Rule } from '../rules/rule.js';
import { isoTime } from '../time.js';
import { type Entry, timeOf } from './entry.js';
import { changesRules, endsGroup, GroupState } from './group-state.js';
import type { Baseline } from './resolve.js';

interface PastState {
  group: GroupInfo;
  /** Of a deleted group, its last ones. */
  rules: Rule[];
  deletedAt?: string;
  doubts: string[];
}

/**
 * A group at one time. `entries` are its own, resolved, from the baseline on; later ones may cast doubt. Undefined if
 * neither a baseline nor a Create says what it began with.
 */
export function pastState(
  baseline: (Baseline & { group: GroupInfo }) | undefined,
  entries: readonly Entry[],
  at: number,
): PastState | undefined {
  const state = new GroupState();
  if (baseline) state.start(baseline.rules);
  let group = baseline?.group;
  const doubts: string[] = [];
  for (const entry of entries.filter(changesRules)) {
    const { kind, time, after, groupId, groupName = '', vpcId, tags = [] } = entry;
    if (timeOf(entry) > at) {
      if (kind === 'unexplained' && (!after || Date.parse(after) < at))
        doubts.push(`A change that no event explains was noticed at ${time}, and may have come before ${isoTime(at)}.`);
      continue;
    }
    if (endsGroup(entry)) return group && { group, rules: state.rules, deletedAt: time, doubts };
    if (kind === 'create')
      group ??= {
        id: groupId ?? '',
        name: groupName,
        vpcId,
        tags: Object.fromEntries(tags.map((t) => [t.key, t.value])),
      };
    const isUnknown =
      kind === 'revoke' ? entry.ruleIds : kind === 'modify' && entry.requested?.some((r) => !r.direction);
    if (isUnknown) doubts.push(`The call at ${time} named a rule by an id that nothing else shows.`);
    state.apply(entry);
  }
  return group && { group, rules: state.rules, doubts };
}
