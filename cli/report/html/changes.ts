import { counted } from '../../../core/counted.js';
import type { Change } from '../../../core/ledger/change.js';
import { type Callers, callerFold } from './callers.js';
import { changeRules, type Removals } from './change-rules.js';
import { utcText } from './figures.js';
import { type Content, html, type Markup, type Pieces, separated } from './markup.js';

/** A browser lays out only the lists near the screen, so a group with thousands of changes has several. */
const LIST_LENGTH = 100;

const KINDS: Record<Change['kind'], string> = {
  authorize: 'Authorize',
  revoke: 'Revoke',
  modify: 'Modify',
  redescribe: 'Change of descriptions',
  create: 'Create group',
  delete: 'Delete group',
  unexplained: 'Unexplained change',
  operator: 'Operator',
};

/** What it is counted as. Like the totals, this takes neither a failed call nor an operator's request for a change. */
export function tallyOf({ kind, error }: Change): string {
  if (error) return 'failed call';
  return kind === 'operator' ? 'operator’s request' : 'change';
}

export function* changeLists(changes: readonly Change[], callers: Callers): Pieces {
  const removals: Removals = new Map();
  for (let start = 0; start < changes.length; start += LIST_LENGTH) {
    const items = changes.slice(start, start + LIST_LENGTH).map((change) => changeItem(change, removals, callers));
    yield html`<ol class="changes">${items}</ol>`;
  }
}

function changeItem(change: Change, removals: Removals, callers: Callers): Markup {
  const { kind, caller, after, reason, why, incidentId } = change;
  const tally = tallyOf(change);
  const who = ['by ', callers.phrase(change), kind === 'operator' && caller && ', as stated'];
  const tags = change.tags?.map(({ key, value }) => `${key}=${value}`).join(', ');
  const account = [incidentId && html`Incident <code>${incidentId}</code>`, why];
  return html`
    <li data-by="${callers.numberOf(change)}"${tally !== 'change' && html` data-is="${tally}"`}>
      <time>${utcText(change.time)}</time>
      <div>
        <h5>${heading(change)}</h5>
        ${callerFold(who, caller, change.id)}
        ${after && html`<p class="note">It happened after ${utcText(after)}, and was noticed at the time shown.</p>`}
        ${change.vpcId && html`<p class="note">In ${change.vpcId}</p>`}
        ${tags && html`<p class="note">Tags: ${tags}</p>`}
        ${changeRules(change, removals, callers)}
        ${reason && html`<p>Reason given: <q>${reason}</q></p>`}
        ${(incidentId || why) && html`<p class="note">${separated(account, ': ')}</p>`}
      </div>
    </li>`;
}

function heading({ kind, action, added, removed, deleted, error }: Change): Content {
  const name = action && kind === 'operator' ? `Operator’s ${action}` : KINDS[kind];
  if (error) return html`${name} <strong>failed: ${error}</strong>`;
  const effects = [
    action && kind !== 'operator' && `for an operator’s ${action}`,
    removed.length > 0 && `${counted(removed.length, 'rule')} removed`,
    added.length > 0 && `${counted(added.length, 'rule')} added`,
    deleted && 'the group is gone',
  ];
  return effects.some(Boolean) ? [name, ': ', separated(effects, ', ')] : name;
}
