import type { Change } from '../../core/ledger/change.js';
import type { Rule } from '../../core/rules/rule.js';

/** The removed rules that were not seen to come back. A change lists them only where some others did. */
export function goneRules({ removed, cameBack = [], stillGone }: Change): Rule[] {
  return stillGone ?? (cameBack.length > 0 ? [] : removed);
}
