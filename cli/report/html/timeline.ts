import { groupBy } from '../../../core/group-by.js';
import type { Timeline } from '../../../core/ledger/report.js';
import { durationText } from '../../text/durations.js';
import { groupText } from '../../text/rules.js';
import type { Axis } from './axis.js';
import type { Callers } from './callers.js';
import { changeLists, tallyOf } from './changes.js';
import { chart } from './chart.js';
import { amountText } from './figures.js';
import { gapList, gapSummary } from './gaps.js';
import { incidentList } from './incidents.js';
import { html, inPieces, type Pieces, separated } from './markup.js';
import type { Wording } from './wording.js';

const NO_GROUP = 'All groups, or none named';

export function timelineName({ groupId, groupName }: Timeline): string {
  return groupId ? groupText({ groupId, groupName }) : (groupName ?? NO_GROUP);
}

export function exposuresOf({ changes }: Timeline): number {
  return changes.reduce((sum, { openToWorld = [] }) => sum + openToWorld.length, 0);
}

export function timeline(group: Timeline, axis: Axis, callers: Callers, wording: Wording): Pieces {
  const { groupId, groupName, changes, incidents, gaps, lostSeconds } = group;
  const facts = [
    ...[...groupBy(changes, tallyOf)].map(([noun, { length }]) => amountText(length, noun)),
    incidents.length > 0 && amountText(incidents.length, 'incident'),
    lostSeconds > 0 && html`<strong>${durationText(lostSeconds)} of lost traffic</strong>`,
    exposuresOf(group) > 0 && html`<strong>opened to the internet</strong>`,
  ];
  const summary = gapSummary(gaps);
  return inPieces`
    <section class="group" data-name="${timelineName(group)}">
      <header>
        <h3><bdi>${groupName || groupId || NO_GROUP}</bdi>${groupName && groupId && html` <code>${groupId}</code>`}</h3>
        <p class="note">${separated(facts, ' · ')}</p>
        ${groupId && [chart(group, axis, `Timeline. ${summary}`), html`<p class="note">${summary}</p>`]}
      </header>
      ${incidentList(incidents, callers, wording)}
      ${gapList(gaps)}
      ${changes.length > 0 && inPieces`<div class="part"><h4>Changes</h4>${changeLists(changes, callers)}</div>`}
    </section>`;
}
