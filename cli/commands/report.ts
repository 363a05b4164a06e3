import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import { type PeriodOptions, periodOf } from '../ledger/period.js';
import { formatFor, writeOut } from '../out-file.js';
import { reportCsv } from '../report/csv.js';
import { reportPage } from '../report/html/page.js';
import { reportJson } from '../report/json.js';
import { readReport } from '../report/read.js';
import type { Session } from '../session.js';

const WRITERS = { html: reportPage, csv: reportCsv, json: reportJson };
type Format = keyof typeof WRITERS;

interface Options extends PeriodOptions {
  format?: Format;
  out?: string;
}

export async function report(session: Session, group: string | undefined, options: Options): Promise<number> {
  const { terminal } = session;
  const { out } = options;
  const format = formatFor(options, ['html', 'csv', 'json'], terminal);
  const period = periodOf(session, options);
  const { report, isWhole } = await readReport(
    session,
    period,
    group === undefined ? undefined : await findGroup(session, group),
  );
  const parts = WRITERS[format](report);
  await (out === undefined ? terminal.document(parts) : writeOut(out, parts));
  for (const warning of report.warnings) terminal.note(`warning: ${plainText(warning)}`);
  const { changes, incidents } = report.totals;
  if (out)
    terminal.note(`Wrote ${plainText(out)}: ${counted(changes, 'change')} and ${counted(incidents, 'incident')}.`);
  return isWhole ? EXIT.ok : EXIT.attention;
}
