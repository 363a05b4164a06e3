import type { Change } from '../../../core/ledger/change.js';
import { peerKey } from '../../../core/rules/rule.js';
import { ruleText, trafficText } from '../../../core/rules/rule-text.js';
import { type Content, html, type Markup } from './markup.js';

/** A list of up to this many rules is shown whole. A longer one shows one fewer, and a line for the rest. */
export const SHORT_LIST = 4;

/** How many rules with a mark are shown, however long the list. */
const MOST_MARKED = 20;

type ListedRule = NonNullable<Change['requested']>[number];

export interface Line {
  /** A string is the id of a rule that the call named in no other way. */
  rule: ListedRule | string;
  /** What the reader must not miss about it. */
  mark?: Markup;
}

/** Marked rules come first and are cut last. `markedAs` says what they are, in case some are cut too. */
export function ruleList(effect: 'added' | 'removed' | 'named', lines: readonly Line[], markedAs = ''): Content {
  if (lines.length === 0) return undefined;
  const marked = lines.filter(({ mark }) => mark);
  const room = Math.max(SHORT_LIST - 1, Math.min(marked.length, MOST_MARKED));
  const ordered = [...marked, ...lines.filter(({ mark }) => !mark)];
  const shown = lines.length <= room + 1 ? ordered : ordered.slice(0, room);
  const [cut, cutMarked] = [lines.length - shown.length, marked.length - shown.length];
  const among = cutMarked > 0 && `, ${cutMarked} of them ${markedAs}`;
  const rest = cut > 0 && html`<li class="more">and ${cut} more${among} (CSV and JSON have all)</li>`;
  return html`<ul class="${effect}">${shown.map(ruleLine)}${rest}</ul>`;
}

function ruleLine({ rule, mark }: Line): Markup {
  if (typeof rule === 'string') return html`<li><code>${rule}</code> (named by its id alone)</li>`;
  const description = rule.description && html` <q>${rule.description}</q>`;
  return html`<li><code>${accessText(rule)}</code>${description}${mark && [' ', mark]}</li>`;
}

function accessText(rule: ListedRule): string {
  const { direction } = rule;
  return direction ? ruleText({ ...rule, direction }) : `${trafficText(rule)}, peer ${peerKey(rule.peer)}`;
}
