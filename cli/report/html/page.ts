import { createHash } from 'node:crypto';
import type { Report } from '../../../core/ledger/report.js';
import { axisOf } from './axis.js';
import { Callers } from './callers.js';
import { legend } from './chart.js';
import { utcText } from './figures.js';
import { FILTER_SCRIPT, filterForm } from './filter.js';
import { type Content, html, inlineCode, inPieces, type Pieces } from './markup.js';
import { type ExtraSection, extraSection } from './sections.js';
import { STYLESHEET } from './stylesheet.js';
import { timeline } from './timeline.js';
import { totalsSection } from './totals.js';
import { FACTUAL, HYPOTHETICAL, type Wording } from './wording.js';

interface PageExtras {
  title?: string;
  lead?: string;
  /** The incidents and restores are those that the guardrail would have had, had it been installed. */
  hypothetical?: boolean;
  /** Part of the period could not be judged, so the incidents, restores and lost traffic may be more. */
  atLeast?: boolean;
  /** Shown between the totals and the timelines. */
  sections?: ExtraSection[];
}

/** Beyond this many changes, the browser lays out only what is near the screen, and the scroll bar is an estimate. */
const LONG_REPORT = 300;

/** A stream takes a few long strings much faster than many short ones. */
const PART_LENGTH = 64_000;

/** One HTML file that loads nothing else. It comes a part at a time, since a region's is more than one string can hold. */
export function* reportPage(report: Report, extras: PageExtras = {}): Generator<string> {
  const { title = 'Security group changes', lead, hypothetical, atLeast, sections = [] } = extras;
  const { account, region, since, until } = report;
  const wording = hypothetical ? HYPOTHETICAL : FACTUAL;
  const page = inPieces`
    <!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title}: ${account}, ${region}</title>
        ${inlineCode('style', STYLESHEET)}
      </head>
      <body>
        <header>
          <p class="maker">sg-guardrail</p>
          <h1>${title}</h1>
          <dl class="scope">
            <div><dt>Account</dt><dd>${account}</dd></div>
            <div><dt>Region</dt><dd>${region}</dd></div>
            <div><dt>Period (all times are UTC)</dt><dd><time>${utcText(since)}</time> to <time>${utcText(until)}</time></dd></div>
          </dl>
          ${lead && html`<p class="lead">${lead}</p>`}
        </header>
        <main>
          ${warningBox(report.warnings)}
          ${totalsSection(report, wording, atLeast)}
          ${sections.map(extraSection)}
          ${timelines(report, wording)}
        </main>
        ${inlineCode('script', FILTER_SCRIPT)}
      </body>
    </html>`;
  let part = '';
  for (const piece of page) {
    part += piece;
    if (part.length < PART_LENGTH) continue;
    yield part;
    part = '';
  }
  yield `${part}\n`;
}

function contentPolicy(): string {
  const hash = (code: string): string => `'sha256-${createHash('sha256').update(code).digest('base64')}'`;
  return `default-src 'none'; style-src ${hash(STYLESHEET)}; script-src ${hash(FILTER_SCRIPT)}; base-uri 'none'; form-action 'none'`;
}

function warningBox(warnings: readonly string[]): Content {
  if (warnings.length === 0) return undefined;
  return html`
    <section class="warnings">
      <h2>What this report cannot show</h2>
      <ul>${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>
    </section>`;
}

function timelines(report: Report, wording: Wording): Content | Pieces {
  const { groups, warnings } = report;
  if (groups.length === 0) {
    const scope = warnings.length > 0 ? 'in what could be read of this period' : 'in this period';
    return html`<p class="empty">No changes and no incidents were found ${scope}.</p>`;
  }
  const [axis, callers] = [axisOf(report), new Callers(report)];
  function* drawn(): Pieces {
    for (const group of groups) yield* timeline(group, axis, callers, wording);
  }
  const isLong = groups.reduce((sum, { changes }) => sum + changes.length, 0) > LONG_REPORT;
  return inPieces`
    <section class="timelines${isLong && ' long'}">
      <h2>Timelines</h2>
      <p class="note">
        A gap is a time for which rules were gone. It counts as lost traffic if an incident names those rules.${' '}
        A tool’s name comes from the user agent, which a client can set to anything.
      </p>
      ${legend()}
      ${filterForm(groups, callers)}
      ${drawn()}
    </section>`;
}
