import { meansOf, whoText } from '../alerts/caller-text.js';
import type { Rule } from '../rules/rule.js';
import type { Entry } from './entry.js';
import { mayHaveAdded } from './follow.js';
import { changesRules } from './group-state.js';

/** As a caller, this means the guardrail's own calls and its operators' requests. */
const OURS = /^(the )?guardrail$/;

/** Any part of a name will do. Our own wording takes whole words, or "ack" would find "whoever deployed the stack". */
export function isByCaller(entry: Entry, typed: string): boolean {
  const { caller, byGuardrail, kind } = entry;
  const wanted = typed.trim().toLowerCase();
  if (OURS.test(wanted)) return !!byGuardrail || kind === 'operator';
  const { arn, session, sourceIdentity, tool } = caller ?? {};
  const names = [arn, session, sourceIdentity, tool, caller && !byGuardrail ? meansOf(caller) : undefined];
  return (
    names.some((name) => name?.toLowerCase().includes(wanted)) || wordsOf(whoText(entry)).includes(wordsOf(wanted))
  );
}

function wordsOf(text: string): string {
  return ` ${text
    .toLowerCase()
    .split(/[\s,:/]+/)
    .join(' ')} `;
}

/** A removal counts too: it shows an opening that is older than the period. */
export function rulesMoved(entry: Entry): Rule[] {
  return changesRules(entry) ? [...mayHaveAdded(entry), ...entry.removed] : [];
}
