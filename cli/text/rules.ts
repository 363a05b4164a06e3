import type { Skipped } from '../../core/alerts/alert.js';
import { plainText } from '../../core/alerts/plain-text.js';
import type { Diff } from '../../core/rules/diff.js';
import type { Direction, Rule } from '../../core/rules/rule.js';
import { ruleText } from '../../core/rules/rule-text.js';
import type { Colours } from '../terminal.js';

export function groupText({ groupId, groupName }: { groupId: string; groupName?: string }): string {
  return groupName ? `${plainText(groupName)} (${groupId})` : groupId;
}

/** `ingress tcp 5432 from 10.0.0.0/16` */
export function accessText(rule: Rule): string {
  return `${rule.direction.padEnd('ingress'.length)} ${ruleText(rule)}`;
}

export function describedText(rule: Rule): string {
  return rule.description ? `${accessText(rule)}  ${described(rule)}` : accessText(rule);
}

/** The signs carry the meaning, so nothing is lost without colour. */
export function diffLines({ added, removed, redescribed }: Diff, { green, red, yellow }: Colours): string[] {
  return [
    ...removed.map((rule) => red(`  - ${describedText(rule)}`)),
    ...added.map((rule) => green(`  + ${describedText(rule)}`)),
    ...redescribed.map(({ from, to }) => yellow(`  ~ ${accessText(to)}  ${described(from)} -> ${described(to)}`)),
  ];
}

export function skippedLines(skipped: Skipped[], { yellow }: Colours): string[] {
  return skipped.map(({ rule, change, why }) =>
    yellow(`  ! could not ${change} ${accessText(rule)}: ${plainText(why)}`),
  );
}

export function countsText({ ingress, egress }: Record<Direction, number>): string {
  return `${ingress} ingress, ${egress} egress`;
}

function described({ description = '' }: Rule): string {
  return `"${plainText(description)}"`;
}
