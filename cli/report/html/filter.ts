import type { Timeline } from '../../../core/ledger/report.js';
import type { Callers } from './callers.js';
import { html, type Markup } from './markup.js';
import { timelineName } from './timeline.js';

/** Hidden until the script shows it, since it does nothing without. */
export function filterForm(groups: readonly Timeline[], callers: Callers): Markup {
  return html`
    <form id="filter" autocomplete="off" hidden>
      <label>Group<input name="group" type="search" list="groups" placeholder="Name or id"></label>
      <label>
        Caller
        <select name="caller">
          <option value="">Anyone</option>
          ${callers.listed().map(([name, number]) => html`<option value="${number}">${name}</option>`)}
        </select>
      </label>
      <button type="button" name="clear">Show all</button>
      <datalist id="groups">${groups.map((group) => html`<option value="${timelineName(group)}"></option>`)}</datalist>
    </form>
    <p id="matches" role="status"></p>`;
}

/** A string, because a function's source would depend on what the bundler made of it. */
export const FILTER_SCRIPT = `
'use strict';
const form = document.getElementById('filter');
const matches = document.getElementById('matches');
const within = (parent, selector) => [...parent.querySelectorAll(selector)];
const groups = within(document, '.group').map((element) => ({
  element,
  name: element.dataset.name.toLowerCase(),
  parts: within(element, '.part').map((part) => ({ part, lists: within(part, 'ol') })),
}));

function show(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
  return isShown;
}

function filterList(list, caller, counts) {
  let shown = 0;
  for (let item = list.firstElementChild; item; item = item.nextElementSibling) {
    if (!show(item, caller === '' || item.getAttribute('data-by') === caller)) continue;
    shown += 1;
    const noun = item.getAttribute('data-is') ?? 'change';
    counts[noun] = (counts[noun] ?? 0) + 1;
  }
  return show(list, shown > 0);
}

function filter() {
  const { group: input, caller: select, clear } = form.elements;
  const [typed, caller] = [input.value.trim(), select.value];
  const counts = { change: 0, incident: 0 };
  const filterPart = ({ part, lists }) => show(part, lists.filter((list) => filterList(list, caller, counts)).length > 0);
  const shown = groups.filter(({ element, name, parts }) =>
    show(element, name.includes(typed.toLowerCase()) && (parts.filter(filterPart).length > 0 || caller === '')),
  );
  const number = (amount) => amount.toLocaleString('en-US');
  const counted = ([noun, amount]) => number(amount) + ' ' + noun + (amount === 1 ? '' : 's');
  const found = number(shown.length) + ' of ' + counted(['group', groups.length]) + ', with ' +
    Object.entries(counts).map(counted).join(', ') + '.';
  const terms = [typed && 'group \u201c' + typed + '\u201d', caller && 'caller \u201c' + select.selectedOptions[0].text + '\u201d'];
  const stated = terms.filter(Boolean).join(' and ');
  matches.textContent = stated ? 'Filtered by ' + stated + ': ' + found + ' Totals and gaps are not filtered.' : found;
  matches.className = stated ? 'active' : '';
  clear.disabled = !stated;
}

if (form) {
  form.hidden = false;
  form.addEventListener('input', filter);
  form.addEventListener('submit', (event) => event.preventDefault());
  form.elements.clear.addEventListener('click', () => {
    form.reset();
    filter();
  });
  filter();
}

// The stylesheet opens the folds on paper, in the browsers that let it.
if (!CSS.supports('selector(::details-content)')) {
  addEventListener('beforeprint', () => {
    const closed = within(document, 'details:not([open])');
    for (const fold of closed) fold.open = true;
    addEventListener('afterprint', () => closed.forEach((fold) => fold.removeAttribute('open')), { once: true });
  });
}
`;
