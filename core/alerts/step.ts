import type { Rule } from '../rules/rule.js';
import type { Alert, Step } from './alert.js';
import { controlLines, MAX_REVOKED_IDS, type Order, revokeLines } from './commands.js';

/** Our command line shows its plan and asks before a restore. */
export const UNASKED = 'The aws line does not ask first.';

export function step(text: string, ...commands: string[][]): Step {
  return { text, commands: commands.flat() };
}

/** A step that the control function carries out. Its two lines do the same. */
export function controlStep(alert: Alert, sentences: string, order: Order): Step {
  const commands = controlLines(alert, order);
  const choice = alert.viaHub
    ? "Use either line. The aws line needs that account's own credentials:"
    : 'Use either line:';
  return step(commands.length > 1 ? `${sentences} ${choice}` : sentences, commands);
}

export function revokeStep(alert: Alert, sentences: string, rules: readonly Rule[]): Step {
  const limit =
    rules.length > MAX_REVOKED_IDS ? ` These lines cover the first ${MAX_REVOKED_IDS} of ${rules.length}.` : '';
  return step(sentences + limit + signInNote(alert, 'These lines need'), revokeLines(alert, rules));
}

/** For a step that is nothing without its command. */
export function ifRunnable(wanted: Step): Step[] {
  return wanted.commands.length > 0 ? [wanted] : [];
}

/** A hub's operator has no right to run some lines, and must not run them in another account. */
export function signInNote({ viaHub, account }: Alert, needs: string): string {
  return viaHub ? ` ${needs} the credentials of account ${account} itself.` : '';
}
