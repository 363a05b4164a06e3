import type { Gap, Timeline } from '../../../core/ledger/report.js';
import type { Axis } from './axis.js';
import { type Content, html, type Markup } from './markup.js';

// Places are SVG attributes, since the page's policy forbids inline styles. Strokes do not scale, so the shortest
// gap is as wide as its stroke.

/** Each lane's distance from the top, in pixels. */
const [INCIDENT_LANE, HARMLESS_LANE, BASELINE] = [12, 31, 46];

export function chart({ gaps, changes }: Timeline, axis: Axis, label: string): Markup {
  const ofIncidents = gaps.filter(({ incidentId }) => incidentId);
  const harmless = gaps.filter(({ incidentId }) => !incidentId);
  const ends = ({ from, until }: Gap): [number, number] => [axis.place(from), axis.place(until)];
  const calls = changes.map(({ time }) => axis.place(time));
  return html`
    <svg class="chart" height="66" role="img" aria-label="${label}">
      <text class="since" y="63">${axis.ends.since}</text>
      ${axis.ticks.map(({ place, label }) => label && html`<text x="${place}%" y="63">${label}</text>`)}
      <text class="until" x="100%" y="63">${axis.ends.until}</text>
      <svg viewBox="0 0 100 66" preserveAspectRatio="none">
        <path class="grid" d="M0 0V${BASELINE}H100V0${axis.ticks.map(({ place }) => `M${place} 0V${BASELINE + 4}`)}"/>
        ${callMarks(calls, BASELINE)}
        ${harmlessMarks(harmless.map(ends), HARMLESS_LANE)}
        ${incidentMarks(ofIncidents.map(ends), INCIDENT_LANE)}
      </svg>
      ${ofIncidents.some(({ isOpen }) => isOpen) && openEnd('100%', INCIDENT_LANE, 'lost')}
      ${harmless.some(({ isOpen }) => isOpen) && openEnd('100%', HARMLESS_LANE, 'harmless')}
    </svg>`;
}

export function legend(): Markup {
  const key = (width: number, marks: Content, text: string): Markup =>
    html`<li><svg width="${width}" height="20" aria-hidden="true">${marks}</svg>${text}</li>`;
  return html`
    <ul class="legend">
      ${key(8, incidentMarks([[4, 4]], 10), 'Gap of an incident')}
      ${key(10, harmlessMarks([[5, 5]], 10), 'Gap without an incident')}
      ${key(28, [incidentMarks([[2, 12]], 10), openEnd('12', 10, 'lost')], 'Still open at the end')}
      ${key(4, callMarks([2], 13), 'Change')}
    </ul>`;
}

/** Tall solid bars. */
function incidentMarks(spans: [number, number][], lane: number): Content {
  const bars = outline(spans.map(([from, until]) => `M${from} ${lane - 7}H${until}v14H${from}z`));
  return bars && html`<path class="lost" d="${bars}"/>`;
}

/** Rings, which a longer gap stretches. */
function harmlessMarks(spans: [number, number][], lane: number): Content {
  const lines = outline(spans.map(([from, until]) => `M${from} ${lane}H${until}`));
  return lines && html`<path class="ring" d="${lines}"/><path class="hole" d="${lines}"/>`;
}

function callMarks(places: number[], baseline: number): Content {
  const lines = outline(places.map((place) => `M${place} ${baseline}v-6`));
  return lines && html`<path class="call" d="${lines}"/>`;
}

function openEnd(place: string, lane: number, kind: 'lost' | 'harmless'): Markup {
  return html`<svg x="${place}" y="${lane}"><path class="open ${kind}" d="M6-6l7 6-7 6z"/></svg>`;
}

function outline(shapes: string[]): string {
  return [...new Set(shapes)].join('');
}
