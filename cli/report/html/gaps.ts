import { counted } from '../../../core/counted.js';
import type { Gap } from '../../../core/ledger/report.js';
import { SECOND } from '../../../core/time.js';
import { durationText } from '../../text/durations.js';
import { amountText, utcText } from './figures.js';
import { type Content, html, type Markup } from './markup.js';
import { ruleList } from './rule-list.js';

/** What the chart shows, in words. */
export function gapSummary(gaps: readonly Gap[]): string {
  const ofIncidents = gaps.filter(({ incidentId }) => incidentId);
  const harmless = gaps.filter(({ incidentId }) => !incidentId);
  const sentences = [
    sentence(ofIncidents, ofIncidents.length === 1 ? 'of an incident' : 'of incidents'),
    sentence(harmless, 'without an incident'),
  ];
  return sentences.filter(Boolean).join(' ') || 'No gaps.';
}

/** A gap that closed without an incident is told by its Revoke alone. */
export function gapList(gaps: readonly Gap[]): Content {
  const telling = gaps.filter(({ incidentId, isOpen }) => incidentId || isOpen);
  return telling.length > 0 && html`<h4>Gaps</h4><ol class="gaps">${telling.map(gapItem)}</ol>`;
}

function sentence(gaps: readonly Gap[], kind: string): string {
  if (gaps.length === 0) return '';
  const longest = durationText(gaps.reduce((most, gap) => Math.max(most, secondsOf(gap)), 0));
  return `${amountText(gaps.length, 'gap')} ${kind}: ${gaps.length > 1 ? 'the longest ' : ''}${longest}.`;
}

function gapItem(gap: Gap): Markup {
  const { from, rules, incidentId } = gap;
  const lines = rules.map((rule) => ({ rule }));
  return html`
    <li>
      <time>${utcText(from)}</time>
      <div>
        <p><b>${counted(rules.length, 'rule')} gone for ${durationText(secondsOf(gap))}</b>, ${endText(gap)}</p>
        ${ruleList('removed', lines)}
        <p class="note">${incidentId ? html`Incident <code>${incidentId}</code>` : 'No incident'}</p>
      </div>
    </li>`;
}

function endText({ until, isOpen, cutBy }: Gap): Content {
  if (isOpen) return html`<strong>still gone when the period ended</strong>`;
  if (!cutBy) return `until ${utcText(until)}`;
  const how = cutBy === 'accepted' ? 'was accepted' : 'expired';
  return html`<strong>still gone when the incident ${how}</strong> at ${utcText(until)}`;
}

function secondsOf({ from, until }: Gap): number {
  return (Date.parse(until) - Date.parse(from)) / SECOND;
}
