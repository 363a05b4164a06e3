import { plainText } from '../../../core/alerts/plain-text.js';
import { counted } from '../../../core/counted.js';
import { isLoss } from '../../../core/policy/finding.js';
import { ruleText } from '../../../core/rules/rule-text.js';
import type { Colours } from '../../terminal.js';
import type { Place } from '../model.js';
import type { PlacedFinding, Report } from '../report.js';
import { isGuardsCheck } from '../report.js';

const MOST_LISTED = 10;

const EXCUSES = { baseline: 'in the baseline', 'not-new': 'not new', severity: 'below --fail-on' };

export function reportText(report: Report, colours: Colours): string[] {
  const { red, yellow, cyan, bold, dim } = colours;
  const entry = (label: string, place: Place, details: string[]): string[] => [
    `${label}  ${bold(plainText(place.address))}  ${dim(plainText(fileAndLine(place)))}`,
    ...details.map((detail) => `  ${plainText(detail)}`),
    '',
  ];
  return [
    ...shownFindings(report).flatMap((finding) =>
      entry((finding.excused ? yellow : red)(finding.check), finding, findingDetails(finding)),
    ),
    ...report.notes.flatMap((note) => entry(cyan('note'), note, [note.message, `Fix: ${note.fix}`])),
    ...report.unresolved.flatMap((each) => entry(yellow('unresolved'), each, [each.reason])),
    totalsText(report, colours),
  ];
}

/** Those that fail the run come first. Those that are known already are only counted. */
export function shownFindings({ findings }: Report): PlacedFinding[] {
  return [undefined, 'severity'].flatMap((wanted) => findings.filter(({ excused }) => excused === wanted));
}

export function fileAndLine({ file, line }: Place): string {
  return line ? `${file}:${line}` : file;
}

export function totalsText(
  { groups, rules, findings, notes, unresolved }: Report,
  { red, yellow, green }: Colours,
): string {
  const excused = Object.entries(EXCUSES).flatMap(([excuse, words]) => {
    const { length } = findings.filter((finding) => finding.excused === excuse);
    return length > 0 ? `${length} ${words}` : [];
  });
  const found = findings.length > 0 ? counted(findings.length, 'finding') : 'no findings';
  const totals = [
    (findings.some((finding) => !finding.excused) ? red : green)(found) +
      (excused.length > 0 ? ` (${excused.join(', ')})` : ''),
    ...(notes.length > 0 ? [counted(notes.length, 'note')] : []),
    ...(unresolved.length > 0 ? [yellow(`${unresolved.length} unresolved`)] : []),
  ];
  return `Checked ${counted(groups, 'group')} and ${counted(rules, 'rule')}: ${totals.join(', ')}.`;
}

/** All but the check and the place, a line each. It holds users' text. */
export function findingDetails(finding: PlacedFinding): string[] {
  const { check, message, rules, group, address, related, condition, defaults, fix } = finding;
  const listsRules =
    !rules.some((rule) => message.includes(ruleText(rule))) || (isGuardsCheck(check) && isLoss({ check }));
  return [
    message,
    ...(listsRules ? abridged(rules.map(ruleText)).map((rule) => `- ${rule}`) : []),
    ...(group === address ? [] : [`Group: ${group}`]),
    ...(related.length > 0 ? [`Also: ${abridged(related.map((place) => place.address)).join(', ')}`] : []),
    ...(condition ? [`When: ${condition}`] : []),
    ...(defaults ? [`With the default of: ${defaults.join(', ')}`] : []),
    `Fix: ${fix}`,
  ];
}

function abridged(items: string[]): string[] {
  if (items.length <= MOST_LISTED) return items;
  return [...items.slice(0, MOST_LISTED), `and ${items.length - MOST_LISTED} more (--format json has all)`];
}
