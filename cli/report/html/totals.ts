import type { Report, Timeline, Totals } from '../../../core/ledger/report.js';
import { durationText } from '../../text/durations.js';
import { amountText, numberText } from './figures.js';
import { type Content, html, type Markup, separated } from './markup.js';
import { exposuresOf, timelineName } from './timeline.js';
import type { Wording } from './wording.js';

const MOST_GROUPS_NAMED = 10;

export function totalsSection({ totals, groups }: Report, wording: Wording, atLeast = false): Markup {
  const bound = atLeast ? 'at least ' : '';
  const { changes, failedCalls, incidents, restores, lostSeconds, trial } = totals;
  const affected = groups.filter((group) => group.incidents.length > 0).length;
  const { automatic, byOperator } = restores;
  const restorers = byOperator > 0 && `${numberText(automatic)} automatic, ${numberText(byOperator)} on request`;
  const lost = lostSeconds > 0 && `${durationText(lostSeconds)}, summed over groups`;
  return html`
    <section aria-label="Totals">
      <dl class="totals">
        ${tile('Changes', numberText(changes), failedCalls > 0 && `and ${amountText(failedCalls, 'failed call')}`)}
        ${tile(wording.incidents, bound + numberText(incidents), affected > 0 && `in ${amountText(affected, 'group')}`)}
        ${tile(wording.restores, bound + numberText(automatic + byOperator), restorers)}
        ${tile('Minutes of lost traffic', bound + minutesText(lostSeconds), lost)}
      </dl>
      ${trial && trialNote(trial)}
      ${exposureNote(groups)}
    </section>`;
}

function tile(name: string, figure: string, remark: Content): Markup {
  return html`<div><dt>${name}</dt><dd class="figure">${figure}</dd>${remark && html`<dd class="note">${remark}</dd>`}</div>`;
}

/** A loss of two seconds must not read as none. */
function minutesText(seconds: number): string {
  if (seconds > 0 && seconds < 6) return '< 0.1';
  return numberText(seconds < 6000 ? seconds / 60 : Math.round(seconds / 60));
}

function trialNote({ all, some, none, lostSeconds }: NonNullable<Totals['trial']>): Markup {
  const lost =
    lostSeconds > 0 && ` Traffic lost in what it would have put right in full: ${durationText(lostSeconds)}.`;
  return html`
    <div class="finding trial">
      <h2>What <code>mode: restore</code> would have done</h2>
      <p>
        Of ${amountText(all + some + none, 'incident')} held by <code>mode: alert</code>, it would have put${' '}
        <b>${numberText(all)} right in full</b>, ${numberText(some)} in part and ${numberText(none)} not at all.${lost}
      </p>
    </div>`;
}

function exposureNote(groups: readonly Timeline[]): Content {
  const exposed = groups.filter((group) => exposuresOf(group) > 0);
  if (exposed.length === 0) return undefined;
  const rules = exposed.reduce((sum, group) => sum + exposuresOf(group), 0);
  const names = exposed.slice(0, MOST_GROUPS_NAMED).map((group) => html`<bdi>${timelineName(group)}</bdi>`);
  const others = exposed.length > names.length && ` and ${amountText(exposed.length - names.length, 'other group')}`;
  return html`
    <div class="finding">
      <h2>Open to the internet</h2>
      <p><b>${amountText(rules, 'added rule')}</b> opened a sensitive port, in ${separated(names, ', ')}${others}.</p>
    </div>`;
}
