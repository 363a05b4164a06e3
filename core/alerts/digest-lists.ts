import type { Alert, GroupSummary } from './alert.js';
import { shortLine } from './plain-text.js';
import type { Section } from './section.js';
import { endedBlocked, latestEntries, openEntries } from './standing.js';
import { checkNames, tellingFindings } from './telling-findings.js';

/** A digest's entries, a line each, with those that need an answer first. */
export function digestLists({ digest, cut }: Alert): Section[] {
  if (!digest) return [];
  const { kind, groups } = digest;
  const [open, blocked] = [openEntries(groups), endedBlocked(groups)];
  const urgent = new Set([...open, ...blocked]);
  const latest = new Set(latestEntries(groups));
  const others = groups.filter((entry) => entry.incidentId && !urgent.has(entry));
  const lists = [
    list(kind === 'breaker' ? 'Held groups' : 'Open incidents', open),
    list('Closed, with traffic still blocked', blocked),
    list(
      'Closed',
      others.filter((entry) => latest.has(entry)),
    ),
    list(
      'Earlier alerts of these incidents',
      others.filter((entry) => !latest.has(entry)),
    ),
    list(
      'Already wrong',
      groups.filter(({ incidentId }) => !incidentId),
    ),
  ].filter(({ lines }) => lines.length > 0);
  const omitted = cut?.omitted['digest.groups'] ?? 0;
  const last = lists.at(-1);
  if (!last || omitted === 0) return lists;
  // Nothing comes after what was already wrong. Otherwise, what was cut may belong to any list.
  const title = groups.at(-1)?.incidentId ? `${last.title}, and others` : last.title;
  return [...lists.slice(0, -1), { ...last, title, omitted }];
}

function list(title: string, entries: readonly GroupSummary[]): Section {
  return { title, lines: entries.map(entryLine), omitted: 0 };
}

function entryLine(entry: GroupSummary): string {
  const { account, region, groupId, groupName, incidentId, severity, findings, holds, notes } = entry;
  const [first, second] = tellingFindings(findings);
  const only = first && !second ? `: ${shortLine(first.message, 140)}` : '';
  const what = first ? checkNames(findings) + only : shortLine(notes?.[0] ?? '', 140);
  return [
    account && shortLine(`${account} ${region}`, 40),
    shortLine(groupId, 30) + (groupName ? ` "${shortLine(groupName, 60)}"` : ''),
    incidentId && shortLine(incidentId, 30),
    severity,
    happened(entry),
    what + (holds.length > 0 ? ` [${holds.join(', ')}]` : ''),
  ]
    .filter(Boolean)
    .join('  ');
}

function happened({ outcome, ending, operator, flapping, mayBeUnwanted }: GroupSummary): string {
  const request = operator && `${operator.undo ? 'undo' : operator.action}`;
  const details = [ending, request, flapping && 'flapping', mayBeUnwanted && 'the restore may be unwanted'];
  return [outcome, ...details].filter(Boolean).join(', ');
}
