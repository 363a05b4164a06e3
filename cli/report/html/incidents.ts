import type { ReportedIncident } from '../../../core/ledger/report.js';
import { HOLD_REASONS } from '../../../core/policy/hold-reasons.js';
import { durationText } from '../../text/durations.js';
import { type Callers, callerFold } from './callers.js';
import { utcText } from './figures.js';
import { type Content, html, type Markup, separated } from './markup.js';
import type { Wording } from './wording.js';

export function incidentList(incidents: readonly ReportedIncident[], callers: Callers, wording: Wording): Content {
  if (incidents.length === 0) return undefined;
  const items = incidents.map((incident) => incidentItem(incident, callers, wording));
  return html`<div class="part"><h4>Incidents</h4><ol class="incidents">${items}</ol></div>`;
}

function incidentItem(incident: ReportedIncident, callers: Callers, wording: Wording): Markup {
  const { checks, holds, why, wouldRestore, lostSeconds } = incident;
  const facts = [
    html`Incident <code>${incident.incidentId}</code>`,
    incident.severity,
    lostSeconds > 0 && `${durationText(lostSeconds)} of lost traffic`,
    endText(incident, wording),
  ];
  return html`
    <li data-by="${callers.numberOf(incident)}" data-is="incident">
      <time>${utcText(incident.time)}</time>
      <div>
        <h5>${separated([checks.join(', '), wording.outcomes[incident.outcome]], ': ')}</h5>
        ${callerFold(['after a change by ', callers.phrase(incident)], incident.caller)}
        ${why && html`<p>${why}</p>`}
        ${holds.map((hold) => html`<p>${wording.heldBy} <code>${hold}</code>${holdReason(hold, why)}</p>`)}
        ${wouldRestore && html`<p><code>mode: restore</code> would have put ${wouldRestore} of it right.</p>`}
        <p class="note">${separated(facts, ' · ')}</p>
      </div>
    </li>`;
}

function holdReason(hold: keyof typeof HOLD_REASONS, why = ''): string {
  return why.includes(HOLD_REASONS[hold]) ? '.' : `: ${HOLD_REASONS[hold]}`;
}

function endText({ isOpen, ending, endedAt }: ReportedIncident, wording: Wording): Content {
  if (isOpen) return html`<strong>${wording.stillOpen}</strong>`;
  const how = ending && wording.endings[ending];
  return endedAt ? `${how ?? 'Ended'} at ${utcText(endedAt)}` : how;
}
