import { type Finding, gravity, isLoss } from '../policy/finding.js';
import { without } from '../rules/diff.js';

/** The findings for a person to read: losses first, and none that only repeats another's rules. */
export function tellingFindings(findings: readonly Finding[]): Finding[] {
  const losses = findings.filter(isLoss).sort((a, b) => gravity(b.check) - gravity(a.check));
  const isRepeat = ({ direction, rules }: Finding, at: number): boolean =>
    losses.slice(0, at).some((other) => other.direction === direction && without(rules, other.rules).length === 0);
  return [...losses.filter((loss, at) => !isRepeat(loss, at)), ...findings.filter((finding) => !isLoss(finding))];
}

/** `failed-replace, open-to-world` */
export function checkNames(findings: readonly Finding[]): string {
  return [...new Set(tellingFindings(findings).map(({ check }) => check))].join(', ');
}
