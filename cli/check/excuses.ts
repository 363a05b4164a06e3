import { groupBy } from '../../core/group-by.js';
import { SEVERITIES, type Severity } from '../../core/policy/severity.js';
import { ruleText } from '../../core/rules/rule-text.js';
import { scoped } from './model.js';
import { HIDDEN_RULES, type PlacedFinding } from './report.js';

// Which findings are counted and do not fail the run.

/** One rule of a finding that is known already, under whatever names its place. */
export interface Known {
  check: string;
  address: string;
  rule: string;
}

/** A finding that shows no rule is known by its message. */
export function ruleTexts({ rules, message }: Pick<PlacedFinding, 'rules' | 'message'>): string[] {
  return rules.length > 0 ? rules.map((rule) => `${rule.direction} ${ruleText(rule)}`) : [message];
}

/** Which resource of two a duplicate is reported on depends on which one the plan changes, so either may match. */
export function excusedByBaseline(findings: PlacedFinding[], baseline: Known[]): PlacedFinding[] {
  return excusing(findings, baseline, 'baseline', (finding) => ({
    addresses: [finding, ...finding.related].flatMap(({ address, movedFrom }) => [address, movedFrom ?? []].flat()),
    rules: ruleTexts(finding),
  }));
}

/**
 * `before` has the findings of what is deployed now. A rule is as old in one resource of its group as in another. An old
 * finding excuses none that is more severe, and one that depends on parameters excuses only what depends on the same.
 */
export function excusedAsOld(findings: PlacedFinding[], before: PlacedFinding[]): PlacedFinding[] {
  const where = (
    { groupId, group, file }: PlacedFinding,
    severity: Severity,
    { condition, defaults }: Partial<PlacedFinding>,
  ): string => JSON.stringify([groupId ?? scoped(group, file), severity, condition, defaults]);
  // Only its message says how much of the internet a prefix list holds.
  const what = (finding: PlacedFinding): string[] =>
    ruleTexts({ ...finding, rules: finding[HIDDEN_RULES] ?? finding.rules }).map((text) =>
      finding.check === 'open-to-world' ? `${text} ${finding.message}` : text,
    );
  const known = before.flatMap((old) =>
    what(old).map((rule) => ({ check: old.check, address: where(old, old.severity, old), rule })),
  );
  return excusing(findings, known, 'not-new', (finding) => ({
    addresses: SEVERITIES.slice(SEVERITIES.indexOf(finding.severity)).flatMap((severity) => [
      where(finding, severity, finding),
      where(finding, severity, {}),
    ]),
    rules: what(finding),
  }));
}

export function excusedBelow(findings: PlacedFinding[], lowest: Severity): PlacedFinding[] {
  const isBelow = ({ severity }: PlacedFinding): boolean => SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(lowest);
  return findings.map((finding) =>
    !finding.excused && isBelow(finding) ? { ...finding, excused: 'severity' } : finding,
  );
}

/** Every rule of a finding must be known. An entry excuses once, so one more copy of a known finding still fails. */
function excusing(
  findings: PlacedFinding[],
  known: Known[],
  excused: PlacedFinding['excused'],
  namesOf: (finding: PlacedFinding) => { addresses: string[]; rules: string[] },
): PlacedFinding[] {
  if (known.length === 0) return findings;
  const counts = (texts: string[]): Map<string, number> =>
    new Map([...groupBy(texts, (text) => text)].map(([text, same]) => [text, same.length]));
  const byPlace = groupBy(known, ({ check, address }) => `${check} ${address}`);
  const left = new Map([...byPlace].map(([place, entries]) => [place, counts(entries.map(({ rule }) => rule))]));
  return findings.map((finding) => {
    if (finding.excused) return finding;
    const { addresses, rules } = namesOf(finding);
    const needed = [...counts(rules)];
    const match = addresses
      .map((address) => left.get(`${finding.check} ${address}`))
      .find((there) => needed.every(([rule, times]) => (there?.get(rule) ?? 0) >= times));
    for (const [rule, times] of needed) match?.set(rule, (match.get(rule) ?? 0) - times);
    return match ? { ...finding, excused } : finding;
  });
}
