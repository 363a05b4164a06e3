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
export function knownAs(finding: PlacedFinding, address: string, rules = finding.rules): Known[] {
  const texts = rules.length > 0 ? rules.map((rule) => `${rule.direction} ${ruleText(rule)}`) : [finding.message];
  return texts.map((rule) => ({ check: finding.check, address, rule }));
}

/** Which resource of two a duplicate is reported on depends on which one the plan changes, so either may match. */
export function excusedByBaseline(findings: PlacedFinding[], baseline: Known[]): PlacedFinding[] {
  return excusing(findings, baseline, 'baseline', (finding) =>
    [finding, ...finding.related]
      .flatMap(({ address, movedFrom }) => [address, movedFrom ?? []].flat())
      .map((address) => knownAs(finding, address)),
  );
}

/** `before` has the findings of what is deployed now. A rule is as old in one resource of its group as in another. */
export function excusedAsOld(findings: PlacedFinding[], before: PlacedFinding[]): PlacedFinding[] {
  const inGroup = (finding: PlacedFinding, severity: Severity): Known[] =>
    knownAs(finding, `${severity} ${finding.groupId ?? scoped(finding.group, finding.file)}`, finding[HIDDEN_RULES]);
  const known = before.flatMap((finding) => inGroup(finding, finding.severity));
  return excusing(findings, known, 'not-new', (finding) =>
    SEVERITIES.slice(SEVERITIES.indexOf(finding.severity)).map((severity) => inGroup(finding, severity)),
  );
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
  spellingsOf: (finding: PlacedFinding) => Known[][],
): PlacedFinding[] {
  const counts = (entries: Known[]): Map<string, number> =>
    new Map(
      [...groupBy(entries, (each) => JSON.stringify([each.check, each.address, each.rule]))].map(([key, same]) => [
        key,
        same.length,
      ]),
    );
  const left = counts(known);
  return findings.map((finding) => {
    if (finding.excused) return finding;
    const match = spellingsOf(finding)
      .map(counts)
      .find((needed) => [...needed].every(([key, times]) => (left.get(key) ?? 0) >= times));
    for (const [key, times] of match ?? []) left.set(key, (left.get(key) ?? 0) - times);
    return match ? { ...finding, excused } : finding;
  });
}
