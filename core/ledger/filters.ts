import type { Rule } from '../rules/rule.js';
import type { Entry } from './entry.js';
import { mayHaveAdded } from './follow.js';
import { changesRules } from './group-state.js';

/** As a caller, this word means the guardrail's own calls and its operators' requests. */
const OURS = 'guardrail';

export function isByCaller({ caller, byGuardrail, kind }: Entry, typed: string): boolean {
  const wanted = typed.trim().toLowerCase();
  if (wanted === OURS) return !!byGuardrail || kind === 'operator';
  const { arn, session, sourceIdentity, tool } = caller ?? {};
  return [arn, session, sourceIdentity, tool].some((name) => name?.toLowerCase().includes(wanted));
}

/** A removal counts too: it shows an opening that is older than the period. */
export function rulesMoved(entry: Entry): Rule[] {
  return changesRules(entry) ? [...mayHaveAdded(entry), ...entry.removed] : [];
}
