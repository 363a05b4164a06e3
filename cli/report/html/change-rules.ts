import { counted } from '../../../core/counted.js';
import type { Change, Exposure } from '../../../core/ledger/change.js';
import { ruleKey, ruleKeys } from '../../../core/rules/rule.js';
import { durationText } from '../../text/durations.js';
import { goneRules } from '../gone-rules.js';
import type { Callers } from './callers.js';
import { utcText } from './figures.js';
import { type Content, html, type Markup } from './markup.js';
import { type Line, ruleList, SHORT_LIST } from './rule-list.js';

/** When each rule that a group lacks was removed, by its key. */
export type Removals = Map<string, string>;

const GONE = html`<em>still gone</em>`;

/** Call it for a group's changes in their order: it keeps `removals` up to date. */
export function changeRules(change: Change, removals: Removals, callers: Callers): Content {
  const { removed, added, requested = [], ruleIds = [] } = change;
  const byIdAlone = ruleIds.map((rule) => ({ rule }));
  const lists = [
    removed.length > 0 && [removedRules(change), fate(change, callers)],
    added.length > 0 && addedRules(change, removals),
    requested.length > 0 && html`<p class="note">It asked for ${counted(requested.length, 'rule')}:</p>`,
    ruleList('named', [...requested.map((rule) => ({ rule })), ...byIdAlone]),
    change.followedUntil &&
      html`<p class="note">Followed until ${utcText(change.followedUntil)}. A rule may have come back or gone since.</p>`,
  ];
  for (const rule of removed) removals.set(ruleKey(rule), change.time);
  for (const rule of added) removals.delete(ruleKey(rule));
  return lists;
}

/** Where none came back, one sentence says so for all of them. */
function removedRules({ removed, stillGone = [] }: Change): Content {
  const gone = ruleKeys(stillGone);
  const lines = removed.map((rule) => ({ rule, mark: gone.size > 0 && gone.has(ruleKey(rule)) ? GONE : undefined }));
  return ruleList('removed', lines, 'still gone');
}

function fate(change: Change, callers: Callers): Content {
  const { removed, cameBack = [] } = change;
  if (change.kind === 'delete' || change.deleted) return undefined;
  const opening = (rules: number, words: string): string => {
    if (removed.length === 1) return words.replace(/^./, (letter) => letter.toUpperCase());
    if (rules < removed.length) return `${counted(rules, 'rule')} ${words}`;
    return `${rules === 2 ? 'Both' : `All ${rules}`} ${words}`;
  };
  const gone = goneRules(change).length;
  return [
    cameBack.map(
      (back) =>
        html`<p class="back">${opening(back.rules, 'back')} after ${durationText(back.seconds)}, by ${callers.phrase(back)}</p>`,
    ),
    gone > 0 &&
      html`<p class="gone">${opening(gone, change.followedUntil ? 'not seen to come back' : 'still gone')}</p>`,
  ];
}

/** Of the second half of a replace, only what is new or open to the internet is listed. */
function addedRules({ added, openToWorld = [], followedUntil }: Change, removals: Removals): Content {
  const exposures = new Map(openToWorld.map((exposure) => [ruleKey(exposure.rule), exposure]));
  const lines: Line[] = [];
  const again: string[] = [];
  for (const rule of added) {
    const key = ruleKey(rule);
    const [exposure, removedAt] = [exposures.get(key), removals.get(key)];
    if (removedAt && !exposure && added.length > SHORT_LIST) again.push(removedAt);
    else lines.push({ rule, mark: exposure && exposureMark(exposure, followedUntil) });
  }
  const [time = '', ...otherTimes] = new Set(again);
  const when = (): string => (otherTimes.length > 0 ? 'earlier' : `at ${utcText(time)}`);
  return [
    ruleList('added', lines, 'open to the internet'),
    again.length > 0 &&
      html`<ul class="added"><li>${counted(again.length, 'rule')} that had been removed ${when()}</li></ul>`,
  ];
}

function exposureMark({ seconds }: Exposure, followedUntil: string | undefined): Markup {
  if (seconds !== undefined) return html`<strong>open to the internet for ${durationText(seconds)}</strong>`;
  return html`<strong>${followedUntil ? 'open to the internet, not seen to close' : 'still open to the internet'}</strong>`;
}
