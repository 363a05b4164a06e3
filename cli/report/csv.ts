import { type Options, stringify } from 'csv-stringify/sync';
import { plainText } from '../../core/alerts/plain-text.js';
import { timeOf } from '../../core/ledger/entry.js';
import type { Report } from '../../core/ledger/report.js';
import { type Cells, COLUMNS, changeCells, ruleCells } from './csv-rows.js';
import { returnFinder } from './returns.js';

const FORMAT: Options = { record_delimiter: 'windows', escape_formulas: true };

/** Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon, quoted or not. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])/g;

/** A change at a time, since a million rows are more than one string can hold. */
export function* reportCsv({ groups }: Report): Generator<string> {
  const changes = groups.flatMap(({ changes, groupName }) => {
    const findReturn = returnFinder(changes);
    return changes.map((change) => ({ change, at: timeOf(change), groupName, findReturn }));
  });
  yield stringify([[...COLUMNS]], FORMAT);
  for (const { change, groupName, findReturn } of changes.sort((one, other) => one.at - other.at)) {
    const common = changeCells(change, groupName);
    const shared = COLUMNS.map((column) => inert(common[column]));
    const row = (own: Cells) => COLUMNS.map((column, position) => shared[position] ?? inert(own[column]));
    yield stringify(ruleCells(change, findReturn).map(row), FORMAT);
  }
}

/** The library looks only at a cell's first character, and some spreadsheets skip the spaces before it. */
function inert(cell: string | number | undefined): string | number | undefined {
  return typeof cell === 'string' ? plainText(cell).trimStart().replace(FORMULA_AFTER_SEMICOLON, ";'") : cell;
}
