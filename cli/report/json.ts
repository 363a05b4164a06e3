import type { Report } from '../../core/ledger/report.js';

/** A change to a line and a part, since a region's report is more than one string can hold. */
export function* reportJson({ groups, ...summary }: Report): Generator<string> {
  yield `${JSON.stringify(summary).slice(0, -1)},"groups":[`;
  for (const [position, { changes, ...timeline }] of groups.entries()) {
    yield `${position > 0 ? ',' : ''}\n${JSON.stringify(timeline).slice(0, -1)},"changes":[`;
    for (const [index, change] of changes.entries()) yield `${index > 0 ? ',' : ''}\n${JSON.stringify(change)}`;
    yield ']}';
  }
  yield '\n]}\n';
}
