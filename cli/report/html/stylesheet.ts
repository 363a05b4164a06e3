const COLOURS = `
:root {
  color-scheme: light;
  --paper: #fff; --wash: #f5f6f7; --ink: #1c2128; --quiet: #57606a; --rule: #d8dce1; --edge: #848d97;
  --lost: #b3261e; --added: #1a6b3c; --accent: #24527a; --caution: #8a5a00; --caution-wash: #fff7e3;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --paper: #14171b; --wash: #1d2127; --ink: #e4e7eb; --quiet: #a2abb6; --rule: #343a43; --edge: #737d89;
    --lost: #ff9488; --added: #72cf97; --accent: #8fbdea; --caution: #ecc06a; --caution-wash: #2a2313;
  }
}`;

const TYPE = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { background: var(--paper); color: var(--ink); -webkit-text-size-adjust: 100%; text-size-adjust: 100%; }
body {
  max-width: 62rem; margin: 0 auto; padding: 3rem 2rem 5rem; overflow-wrap: anywhere;
  font: 0.9375rem/1.5 -apple-system, "Segoe UI", Roboto, "Helvetica Neue", "Liberation Sans", Arial, sans-serif;
}
h1, h2, h3, h4, h5, p, dl, dd, ol, ul { margin: 0; padding: 0; }
ol, ul { list-style: none; }
h1, h2, .figure { font-family: Charter, "Bitstream Charter", Cambria, Georgia, "Liberation Serif", serif; font-weight: 400; }
h1 { font-size: 2.4rem; line-height: 1.15; }
h2 { font-size: 1.55rem; line-height: 1.25; margin-bottom: 0.4rem; }
h3 { font-size: 1.15rem; }
h4, .maker { font-size: 0.75rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; color: var(--quiet); }
h4 { margin: 1.4rem 0 0.35rem; }
h5 { font-size: inherit; }
h3, h5, b, strong { font-weight: 600; }
strong { color: var(--lost); }
code { font: 0.88em ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace; }
q { unicode-bidi: isolate; }
time { white-space: nowrap; font-variant-numeric: tabular-nums; }
.note, dt { color: var(--quiet); font-size: 0.85rem; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }`;

const OPENING = `
.maker { color: var(--accent); margin-bottom: 0.4rem; }
.scope { display: flex; flex-wrap: wrap; gap: 0.5rem 2.5rem; margin-top: 1.1rem; }
.lead { margin-top: 1.1rem; max-width: 46rem; font-size: 1.05rem; }
main > * { margin-top: 2rem; }
.warnings { padding: 0.9rem 1.1rem; border: 1px solid var(--caution); border-left-width: 5px; background: var(--caution-wash); }
.warnings h2, .finding h2 { font-family: inherit; font-size: inherit; line-height: inherit; font-weight: 600; margin: 0; }
.warnings h2 { color: var(--caution); }
.warnings ul { list-style: disc; padding-left: 1.1rem; }
.totals { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); border-top: 2px solid var(--ink); }
.totals > div { padding: 1rem 1rem 1rem 0; border-bottom: 1px solid var(--rule); }
.totals dt { color: inherit; font-weight: 600; }
.figure { font-size: 2.6rem; line-height: 1.2; font-variant-numeric: lining-nums; }
.finding { display: grid; grid-template-columns: 25% minmax(0, 1fr); padding: 0.8rem 0; border-bottom: 1px solid var(--rule); }
.finding h2 { padding-right: 1.5rem; font-size: 0.85rem; padding-top: 0.1rem; }
.empty { padding: 2rem 0; color: var(--quiet); font-size: 1.05rem; }
.extra, .timelines { margin-top: 2.75rem; }
.extra p { margin-bottom: 0.5rem; max-width: 46rem; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.4rem 1rem 0.4rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { color: var(--quiet); font-size: 0.85rem; font-weight: 600; overflow-wrap: normal; }`;

const FILTER = `
#filter { display: flex; flex-wrap: wrap; align-items: end; gap: 0.6rem 1rem; margin-top: 1.1rem; }
label { flex: 1 1 12rem; min-width: 0; font-size: 0.85rem; font-weight: 600; }
input, select, button {
  display: block; height: 2.4rem; margin-top: 0.2rem; padding: 0 0.7rem; border: 1px solid var(--edge); border-radius: 4px;
  background: var(--paper); color: var(--ink); font: inherit; font-size: 1rem; font-weight: 400;
}
input, select { width: 100%; }
::placeholder { color: var(--quiet); }
button { background: var(--wash); font-size: inherit; cursor: pointer; }
button:disabled { border-color: var(--rule); color: var(--quiet); cursor: default; }
#matches { margin-top: 0.6rem; color: var(--quiet); font-size: 0.85rem; }
#matches.active { color: var(--ink); font-weight: 600; }`;

const CHART = `
svg { overflow: visible; }
.chart { display: block; width: calc(100% - 22px); margin: 0.9rem 0 0.3rem 6px; }
.chart text { fill: var(--quiet); font-size: 11px; text-anchor: middle; }
.chart .since { text-anchor: start; }
.chart .until { text-anchor: end; }
path { fill: none; vector-effect: non-scaling-stroke; }
.grid { stroke: var(--rule); }
.call { stroke: var(--quiet); stroke-width: 1.5; }
.lost { fill: var(--lost); stroke: var(--lost); stroke-width: 5; stroke-linejoin: round; }
.ring { stroke: var(--accent); stroke-width: 10; stroke-linecap: round; }
.hole { stroke: var(--paper); stroke-width: 6.5; stroke-linecap: round; }
.open { stroke-width: 1.5; }
.harmless { stroke: var(--accent); }
.legend { display: flex; flex-wrap: wrap; gap: 0.2rem 1.5rem; margin-top: 0.7rem; font-size: 0.85rem; }
.legend li { display: flex; align-items: center; gap: 0.5rem; }`;

const GROUPS = `
.group { margin-top: 2.25rem; padding-top: 1rem; border-top: 2px solid var(--ink); }
h3 code { margin-left: 0.3rem; color: var(--quiet); font-size: 0.85rem; display: inline-block; }
ol > li { display: grid; grid-template-columns: 10.5rem minmax(0, 1fr); padding: 0.6rem 0; border-top: 1px solid var(--rule); }
li > time { color: var(--quiet); font-size: 0.85rem; padding-top: 0.12rem; }
li p, li ul { margin-top: 0.2rem; }
li p:first-child { margin-top: 0; }
.incidents > li > div { padding-left: 0.8rem; margin-left: calc(-0.8rem - 3px); border-left: 3px solid var(--lost); }
details { color: var(--quiet); font-size: 0.8rem; }
summary { color: var(--ink); font-size: 0.9375rem; cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::after { content: "details"; display: inline-block; margin-left: 0.6rem; color: var(--accent); font-size: 0.8rem; text-decoration: underline dotted; }
[open] > summary::after { content: "hide"; }
li li { padding-left: 1.1rem; font-size: 0.9rem; }
li li::before { content: "\u00b7"; float: left; margin-left: -1.1rem; font-weight: 700; }
.added li::before { content: "+"; color: var(--added); }
.removed li::before { content: "\u2212"; color: var(--lost); }
li li.more::before { content: none; }
li li q, .more { color: var(--quiet); }
em, .gone { color: var(--caution); font-style: normal; font-weight: 600; }
.back { color: var(--added); }
.back, .gone { font-size: 0.9rem; }
@media screen {
  .long .group, .long .changes { content-visibility: auto; contain-intrinsic-block-size: auto 3000px; }
}`;

const PHONE = `
@media screen and (max-width: 40rem) {
  body { padding: 1.5rem 1rem 3rem; }
  h1 { font-size: 1.8rem; }
  .totals { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .totals > div { padding: 0.7rem 0.5rem 0.7rem 0; }
  .figure { font-size: 2rem; }
  .finding, ol > li { display: block; }
  h3 code { display: block; margin: 0; }
  .incidents > li > div { margin-left: 0; }
  thead { display: none; }
  table, tbody, tr, td { display: block; }
  tr { padding: 0.5rem 0; border-top: 1px solid var(--rule); }
  td { padding: 0; border: 0; }
  td:not([data-column=""])::before { content: attr(data-column) ": "; color: var(--quiet); }
}`;

const PAPER = `
@page {
  margin: 16mm 15mm;
  @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif; color: #57606a; }
}
@media print {
  html { font-size: 10pt; }
  body { max-width: none; padding: 0; }
  #filter, #matches:not(.active), summary::after { display: none; }
  #matches.active { margin-top: 1rem; padding: 0.5rem 0.8rem; border: 1.5px solid; font-size: inherit; }
  ::details-content { content-visibility: visible; }
  ol > li, tr, .group > header, .totals, .finding { break-inside: avoid; }
  h2, h4, .group > header { break-after: avoid; }
}`;

export const STYLESHEET = [COLOURS, TYPE, OPENING, FILTER, CHART, GROUPS, PHONE, PAPER].join('');
