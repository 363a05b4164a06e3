import { html, type Markup } from './markup.js';

/** All of it is plain text. */
export interface ExtraSection {
  title: string;
  text?: string[];
  columns?: string[];
  rows?: string[][];
}

/** Each cell carries its column's name, because a phone shows a row as a list. */
export function extraSection({ title, text = [], columns = [], rows = [] }: ExtraSection): Markup {
  const head = html`<thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>`;
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, position) => html`<td data-column="${columns[position]}">${cell}</td>`)}</tr>`,
  );
  return html`
    <section class="extra">
      <h2>${title}</h2>
      ${text.map((paragraph) => html`<p>${paragraph}</p>`)}
      ${rows.length > 0 && html`<table>${columns.length > 0 && head}<tbody>${body}</tbody></table>`}
    </section>`;
}
