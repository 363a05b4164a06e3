import { groupBy } from '../group-by.js';
import { type Entry, timeOf } from '../ledger/entry.js';
import { changesRules } from '../ledger/group-state.js';
import { type Rule, ruleKey } from '../rules/rule.js';

/** What the calls of one second did to one rule. Counting them needs no order. */
interface Move {
  /** 1 if it came, -1 if it went, and 0 if it is as it was. */
  net: number;
  /** The first copy that was removed, and the last that was added. */
  before?: Rule;
  after?: Rule;
}

/** One second of a group's past, which is as fine as CloudTrail's times are. */
export interface Step {
  at: number;
  /** By the rule's key. */
  moves: Map<string, Move>;
  creates: boolean;
  deletes: boolean;
  /** Why the calls do not say all that they changed, as the end of a sentence about them. */
  gap?: string;
}

/** `entries` are one group's, resolved. */
export function stepsOf(entries: readonly Entry[]): Step[] {
  return [...groupBy(entries.filter(changesRules), timeOf)].map(([at, some]) => {
    const moves = new Map<string, Move>();
    const moveOf = (rule: Rule): Move => {
      const key = ruleKey(rule);
      return moves.get(key) ?? (moves.set(key, { net: 0 }).get(key) as Move);
    };
    for (const { removed, added } of some.filter(({ kind }) => kind !== 'create' && kind !== 'delete')) {
      for (const rule of removed) {
        const move = moveOf(rule);
        move.net--;
        move.before ??= rule;
      }
      for (const rule of added) {
        const move = moveOf(rule);
        move.net++;
        move.after = rule;
      }
    }
    const has = (wanted: Entry['kind']): boolean => some.some(({ kind }) => kind === wanted);
    return { at, moves, creates: has('create'), deletes: has('delete'), gap: some.map(gapIn).find(Boolean) };
  });
}

function gapIn({ kind, ruleIds, requested = [], added, removed }: Entry): string | undefined {
  if (kind === 'revoke' && ruleIds) return 'revoked a rule by its id, and no record says which rule that was';
  if (kind === 'modify' && (ruleIds || requested.some(({ direction }) => !direction)))
    return 'edited a rule, and no record says what it was before';
  if (kind === 'authorize' && added.length + removed.length === 0) return 'added rules that its record leaves out';
}

/**
 * Applies a step to the rules, or with -1 undoes it. Gives the key of a rule that the calls cannot have found as it is,
 * and then leaves the rules in no state that can be used.
 */
export function move(rules: Map<string, Rule>, { moves }: Step, sign: 1 | -1): string | undefined {
  for (const [key, { net, before, after }] of moves) {
    const count = Number(rules.has(key)) + sign * net;
    const rule = sign > 0 ? after : before;
    if (count === 0) rules.delete(key);
    else if (count === 1 && rule) rules.set(key, rule);
    else return key;
  }
}
