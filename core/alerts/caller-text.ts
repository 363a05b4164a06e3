import type { Caller } from '../trail/call.js';
import { plainText } from './plain-text.js';
import { toolName } from './story.js';

/** What an entry of the ledger holds about who made it. */
interface Authorship {
  kind: string;
  caller: Caller | null;
  byGuardrail?: boolean;
  action?: string;
}

/** `arn:aws:sts::111122223333:assumed-role/deploy/run-7 with Terraform` */
export function callerText(caller: Caller, means = knownMeans(caller)): string {
  return plainText(`${caller.session ?? caller.arn}${means ? ` with ${means}` : ''}`);
}

/** What `changes` prints after "by", and so what `--caller` finds. */
export function whoText({ kind, caller, byGuardrail, action }: Authorship): string {
  if (byGuardrail) return action ? `the guardrail, for an operator's ${action}` : 'the guardrail';
  if (kind === 'unexplained') return 'someone that no event names, before this time';
  if (action === 'deploy') return 'whoever deployed the stack';
  if (!caller) return 'an operator who gave no name';
  if (kind === 'operator') return `${callerText(caller)}, as the request stated`;
  return callerText(caller, meansOf(caller));
}

/** The rest of a user agent names the libraries that the program was built with. */
export function meansOf(caller: Caller): string | undefined {
  return knownMeans(caller) ?? caller.userAgent?.split(' ')[0];
}

function knownMeans({ tool, console }: Caller): string | undefined {
  if (tool) return toolName(tool);
  return console ? 'the console' : undefined;
}
