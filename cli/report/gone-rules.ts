import type { Change } from '../../core/ledger/change.js';
import type { Rule } from '../../core/rules/rule.js';

/** The removed rules that were not seen to come back. A change lists them only where some others did. */
export function goneRules({ kind, removed, cameBack = [], stillGone }: Change): Rule[] {
  // The guardrail's own Revoke says what became of the rules of an operator's request.
  if (kind === 'operator') return [];
  return stillGone ?? (cameBack.length > 0 ? [] : removed);
}
