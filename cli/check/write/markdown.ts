import picocolors from 'picocolors';
import { shortLine } from '../../../core/alerts/plain-text.js';
import { counted } from '../../../core/counted.js';
import { SEVERITIES } from '../../../core/policy/severity.js';
import type { Place } from '../model.js';
import type { Report } from '../report.js';
import { fileAndLine, findingDetails, shownFindings, totalsText } from './text.js';

/** GitHub takes a comment of 65,536 characters. This leaves room for the last line, and for a few of the workflow's. */
const MOST_BYTES = 60_000;
const LONGEST_LINE = 600;

export function reportMarkdown(report: Report): string[] {
  const failing = report.findings.filter(({ excused }) => !excused).length;
  const verdict =
    failing > 0
      ? `${counted(failing, 'finding')} to fix`
      : report.unresolved.length > 0
        ? 'nothing to fix, but not all was read'
        : 'nothing to fix';
  const lines = [`### sg-guardrail: ${verdict}`, '', totalsText(report, picocolors.createColors(false)), ''];
  const findings = shownFindings(report).sort(
    (a, b) =>
      Number(!!a.excused) - Number(!!b.excused) || SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity),
  );
  const entries = [
    ...findings.map((each) =>
      entry(`**${each.check}** (${each.severity}${each.excused ? ', does not fail' : ''})`, each, findingDetails(each)),
    ),
    ...report.unresolved.map((each) => entry('**unresolved**', each, [each.reason])),
    ...report.notes.map((note) => entry(`**note** (${note.note})`, note, [note.message, `Fix: ${note.fix}`])),
  ];
  let bytes = 0;
  const fitting = entries.filter((each) => {
    bytes += Buffer.byteLength(each.join('\n')) + 1;
    return bytes <= MOST_BYTES;
  });
  const left = entries.length - fitting.length;
  return [
    ...lines,
    ...fitting.flat(),
    ...(left > 0 ? [`${left} more did not fit. \`--format text\` lists them all.`] : []),
  ];
}

/**
 * Users' text is only ever in a code block, where it can be no link, image, mention or HTML. The block is
 * made by indenting, so it has no fence that a line could close.
 */
function entry(title: string, place: Place, details: string[]): string[] {
  const lines = [`${place.address}  ${fileAndLine(place)}`, ...details].map(
    (line) => `    ${shortLine(line, LONGEST_LINE)}`,
  );
  return [title, '', ...lines, ''];
}
