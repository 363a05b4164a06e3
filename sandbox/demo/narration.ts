import type { IpPermission } from '@aws-sdk/client-ec2';
import colors from 'picocolors';
import type { RuleSpec } from '../ec2/rule.js';
import { specsOf } from '../ec2/shapes.js';
import type { Request } from '../gateway.js';
import type { Group } from '../group.js';
import type { Page } from '../vendors/pagerduty.js';

const WIDTH = 100;

export function paragraph(text: string): string {
  return text.replace(new RegExp(`(.{1,${WIDTH}})(?: |$)`, 'g'), '$1\n').trimEnd();
}

export function heading(title: string): string {
  return colors.bold(`━━ ${title} `.padEnd(WIDTH, '━'));
}

export function section(title: string, lines: string[]): string {
  return [colors.bold(title), ...lines.map((line) => `  ${line}`.trimEnd())].join('\n');
}

function ruleLine({ protocol, fromPort, peer, description }: RuleSpec): string {
  const traffic =
    protocol !== '-1' ? `${protocol} ${fromPort}` : fromPort === -1 ? 'all traffic' : `protocol -1, port ${fromPort},`;
  const text = `${traffic} from ${peer}`;
  return description ? `${text.padEnd(32)}${colors.dim(description)}` : text;
}

export function groupSection(when: string, group: Group): string {
  const lines = group.ingress().map(ruleLine);
  return section(`${when}: ${group.name} (${group.id})`, lines.length > 0 ? lines : ['no ingress rules']);
}

function secondsSince(start: number, at: number): string {
  return colors.dim(`+${Math.round((at - start) / 1000)} s`.padStart(7));
}

export function callsSection(requests: Request[]): string {
  const start = requests[0]?.at ?? 0;
  const lines = requests.flatMap(({ at, who, action, input, error }) => {
    const caller = who === 'guard' ? colors.cyan('guardrail'.padEnd(10)) : who.padEnd(10);
    const result = error ? colors.red(`rejected: ${error}`) : colors.green('ok');
    const rules = specsOf((input.IpPermissions ?? []) as IpPermission[], String);
    const mark = action.startsWith('Revoke') ? '-' : '+';
    const ruleLines = rules.map((rule) => `${' '.repeat(22)}${mark} ${ruleLine({ ...rule, description: undefined })}`);
    return [`${secondsSince(start, at)}  ${caller} ${action.padEnd(30)} ${result}`, ...ruleLines];
  });
  return section('Calls to EC2', lines);
}

export function pagesSection(pages: Page[], start: number): string {
  const lines = pages.flatMap(({ key, openedAt, resolvedAt, triggers: [{ payload }] }) => [
    `${secondsSince(start, openedAt)}  ${colors.red('triggered')} ${key}`,
    `${' '.repeat(19)}${payload.summary.replace(/\. Account .*/, '')}`,
    ...(resolvedAt ? [`${secondsSince(start, resolvedAt)}  ${colors.green('resolved')}  ${key}`] : []),
  ]);
  return section('Pages, at a local stand-in for PagerDuty', lines);
}

/** Without a margin, so that a command in it can be copied. */
export function emailSection({ subject, body }: { subject: string; body: string }): string {
  const rule = colors.dim('┄'.repeat(WIDTH));
  return [colors.bold('The alert, as e-mail'), rule, `Subject: ${colors.bold(subject)}`, '', body.trimEnd(), rule].join(
    '\n',
  );
}

export function say(...blocks: string[]): void {
  console.log(`${blocks.join('\n\n')}\n`);
}

/** Says whether the story ended as it should. */
export function conclude(problems: string[], moral: string): boolean {
  if (problems.length === 0) say(`${colors.green('✔')} ${moral}`);
  else say(section(colors.red('✘ This story did not end as it should'), problems));
  return problems.length === 0;
}
