import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import { rulesOf } from '../../core/model/known-rules.js';
import { type Rule, ruleKey } from '../../core/rules/rule.js';
import type { FailedDeploy } from '../../functions/control/answers.js';
import { type Session, whereText } from '../session.js';
import { accessText } from '../text/rules.js';
import type { PlannedGroup } from './planned-groups.js';

const MOST_LISTED = 20;

export const UNWATCHED = "The deploy runs all the same. If it fails, a restore waits for CloudTrail's events.";
export const NOT_REPORTED =
  'The deploy failed, and the guardrail was not told. Rules may be missing: run `sg-guardrail status` with each group.';

export function staleLine({ label }: PlannedGroup, missing: Rule[]): string {
  return `The plan does not match the account: ${label} already lacks ${counted(missing.length, 'rule')} that the plan revokes. If the deploy fails, those stay out.`;
}

export function mismatchLine(session: Session, { label }: PlannedGroup, refusal: string): string {
  const cause = refusal.startsWith('EC2 has no group')
    ? `The plan does not match ${whereText(session)}, which has no such group. Check --region and --profile.`
    : refusal;
  return `${label} is not watched. ${cause}`;
}

export function unansweredLines(session: Session, group: PlannedGroup, cause: string): string[] {
  return [
    `${group.label}: the guardrail did not answer, so rules may be missing. ${cause}`,
    `  To see: ${about(session, 'status', group)}`,
  ];
}

/** What is back, what is still lost, and what to do next. */
export function aftermathLines(session: Session, group: PlannedGroup, answer: FailedDeploy): string[] {
  const { restored, pending, incidentId, open } = answer;
  const isUnsure = ({ direction }: Rule): boolean => group.unsure.has(direction);
  const dropped = answer.dropped.filter((rule) => !isUnsure(rule));
  const lost = [
    ...answer.lost,
    ...answer.dropped.filter(isUnsure).map((rule) => ({
      rule,
      why: "The plan does not know the new list, so a restore waits for CloudTrail's events.",
    })),
    ...group.lacked.map((rule) => ({ rule, why: 'It was missing already when the deploy began.' })),
  ];
  const listed = (title: string, sign: string, rules: Rule[]): string[] =>
    rules.length > 0 ? [`  ${title}`, ...ruleLines(rules, group).map((line) => `    ${sign} ${line}`)] : [];
  const counts = [
    [restored.length, 'restored'],
    [pending.length, 'being restored'],
    [lost.length, 'STILL LOST'],
    [dropped.length, 'removed as planned'],
  ] as const;
  const summary = counts.flatMap(([count, words]) => (count > 0 ? `${counted(count, 'rule')} ${words}` : []));
  const stillOpen = open.length > 0 ? [`  Open: ${open.join(' ')}. To see it: ${about(session, 'status', group)}`] : [];
  if (summary.length === 0)
    return [
      `${group.label}: EC2 shows none of the plan's rules missing. The guardrail still judges the deploy's events.`,
      ...stillOpen,
    ];

  const incident = open.includes(incidentId ?? '') ? incidentId : open.at(-1);
  const handBack =
    group.tool === 'terraform'
      ? `Fix the code and save a new plan. Then hand the rules back: ${session.commandLine('imports plan.json --live')}`
      : 'Fix the code, and import the restored rules before the next update. The alert has their ids.';
  return [
    `${group.label}: ${summary.join(', ')}.`,
    ...listed('Back:', '+', restored),
    ...listed('On its way back. An alert will say how that ended:', '+', pending),
    ...[...groupBy(lost, ({ why }) => why)].flatMap(([why, same]) =>
      listed(`Still lost. ${plainText(why)}`, '!', rulesOf(same)),
    ),
    ...listed('Gone, and the plan does not add it again. Whatever was to replace it may be missing too:', '-', dropped),
    ...stillOpen,
    ...(lost.length > 0 && incident ? [`  To restore by hand: ${session.commandLine(`restore ${incident}`)}`] : []),
    ...(lost.length + dropped.length > 0 ? [`  To see why: ${about(session, 'explain', group)}`] : []),
    ...(restored.length + pending.length > 0 ? [`  ${handBack}`] : []),
  ];
}

function ruleLines(rules: Rule[], { secrets }: PlannedGroup): string[] {
  const shown = rules.filter((rule) => !secrets.has(ruleKey(rule)));
  const hidden = rules.length - shown.length;
  return [
    ...shown.slice(0, MOST_LISTED).map((rule) => plainText(accessText(rule))),
    ...(shown.length > MOST_LISTED ? [`and ${shown.length - MOST_LISTED} more`] : []),
    ...(hidden > 0 ? [`${counted(hidden, 'rule')} with a sensitive value`] : []),
  ];
}

function about(session: Session, command: string, { groupId, label }: PlannedGroup): string {
  return session.commandLine(`${command} ${label === groupId ? groupId : 'GROUP'}`);
}
