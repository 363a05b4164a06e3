import { toolName } from '../../../core/alerts/story.js';
import type { Report } from '../../../core/ledger/report.js';
import type { Caller } from '../../../core/trail/call.js';
import { type Content, html, type Markup, separated } from './markup.js';

/** A change, an incident or a return. */
interface Deed {
  caller: Caller | null;
  byGuardrail?: boolean;
}

/** Names the callers of one page, and numbers them for its filter. */
export class Callers {
  readonly #ownArn: string;
  readonly #numbers = new Map<string, number>();

  constructor({ account, groups }: Report) {
    this.#ownArn = `::${account}:`;
    for (const deed of groups.flatMap(({ incidents, changes }) => [...incidents, ...changes])) {
      const name = this.#nameOf(deed);
      if (!this.#numbers.has(name)) this.#numbers.set(name, this.#numbers.size);
    }
  }

  numberOf(deed: Deed): number | undefined {
    return this.#numbers.get(this.#nameOf(deed));
  }

  /** In the order of their names. */
  listed(): [name: string, number: number][] {
    return [...this.#numbers].sort(([one], [other]) => one.localeCompare(other, 'en'));
  }

  /** `role/deploy (run-7) with Terraform` */
  phrase(deed: Deed): Content {
    const name = html`<bdi>${this.#nameOf(deed)}</bdi>`;
    if (deed.byGuardrail || !deed.caller) return name;
    const { session, tool, console } = deed.caller;
    const means = tool ? ` with ${toolName(tool)}` : console && ' in the console';
    return [name, session && ` (${session.slice(session.lastIndexOf('/') + 1)})`, means];
  }

  /** A caller of another account keeps its whole ARN. */
  #nameOf({ caller, byGuardrail }: Deed): string {
    if (byGuardrail) return 'the guardrail';
    if (!caller) return 'an unknown caller';
    const start = caller.arn.indexOf(this.#ownArn);
    return start === -1 ? caller.arn : caller.arn.slice(start + this.#ownArn.length);
  }
}

/** The phrase, which unfolds to the rest of what is known of the caller. */
export function callerFold(phrase: Content, caller: Caller | null, entryId?: string): Markup {
  const facts = [
    caller?.session ?? caller?.arn,
    caller?.sourceIdentity && `Source identity ${caller.sourceIdentity}`,
    caller?.sourceIp && `Address ${caller.sourceIp}`,
    entryId && `Entry ${entryId}`,
    caller?.userAgent && `User agent ${caller.userAgent}`,
  ];
  if (!facts.some(Boolean)) return html`<p>${phrase}</p>`;
  return html`<details><summary>${phrase}</summary>${separated(facts, ' · ')}</details>`;
}
