import { callerText } from '../../core/alerts/caller-text.js';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import type { Judgement, Reason } from '../../core/model/judgement.js';
import { HOLD_REASONS } from '../../core/policy/hold-reasons.js';
import { ruleKey, ruleKeys } from '../../core/rules/rule.js';
import { ruleText } from '../../core/rules/rule-text.js';
import type { Explanation } from '../../functions/control/answers.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import type { Session } from '../session.js';
import type { Colours } from '../terminal.js';
import { row } from '../text/row.js';
import { groupText } from '../text/rules.js';
import { momentText, timeText } from '../text/times.js';

const RESULTS: Record<Judgement['result'], string> = {
  restore: 'restore',
  alert: 'alerted, and changed nothing',
  wait: 'waited',
  nothing: 'did nothing',
  operator: "followed an operator's request",
};

export async function explain(session: Session, group: string): Promise<number> {
  const answer = await session.control({ action: 'explain', groupId: await findGroup(session, group) });
  const now = session.clock.now();
  session.terminal.answer(answer, (colours) => [
    `${colours.bold(groupText(answer))}: ${answer.decisions.length > 0 ? 'the latest decisions, newest first' : 'no decision is recorded yet.'}`,
    ...nowLines(answer, session),
    ...answer.decisions.flatMap((decision) => ['', ...decisionLines(decision, now, colours)]),
    '',
    colours.bold('Settings in force for this group'),
    ...policyLines(answer.policy, colours),
  ]);
  return EXIT.ok;
}

const RULES_SHOWN = 10;

/** Where the decisions have left the group, and the next step. */
function nowLines({ groupId, open, quarantined, missing, needsForce }: Explanation, session: Session): string[] {
  const forced = ruleKeys(needsForce.map(({ rule }) => rule));
  const shown = missing
    .slice(0, RULES_SHOWN)
    .map((rule) => `${plainText(ruleText(rule))}${forced.has(ruleKey(rule)) ? '  (needs --force)' : ''}`);
  const next = (quarantined ? [`release ${groupId}`] : open.map((id) => `restore ${id}`)).map((words) =>
    session.commandLine(words),
  );
  const ifWanted =
    missing.length > 0 && !quarantined
      ? ' If a missing rule is wanted after all, restore the oldest incident below that names it.'
      : '';
  return [
    ...rows('Now', [
      ...(quarantined ? ['The group is in quarantine, so no restore touches it.'] : []),
      open.length > 0 ? `Open: ${open.join(', ')}` : `No incident is open, so nothing needs an answer.${ifWanted}`,
    ]),
    ...rows('Missing', [
      ...shown,
      ...(missing.length > RULES_SHOWN ? [`and ${missing.length - RULES_SHOWN} more`] : []),
    ]),
    ...rows(quarantined ? 'To end it' : 'To fix', next),
  ];
}

function decisionLines(decision: Judgement, now: number, { bold }: Colours): string[] {
  const { time, result, reason, incidentId, calls, details } = decision;
  return [
    `${momentText(time, now)}: ${bold(RESULTS[result])}`,
    ...rows('Why', [plainText(reason)]),
    ...rows('Incident', incidentId ? [incidentId] : []),
    ...rows('Calls', calls.map(callText)),
    ...details.flatMap(reasonLines),
  ];
}

function callText({ time, kind, caller, rules, errorCode }: Judgement['calls'][number]): string {
  const what = rules > 0 ? `${kind} ${counted(rules, 'rule')}` : kind;
  return `${timeText(time)}  ${what}${errorCode ? ` (failed: ${plainText(errorCode)})` : ''}, by ${callerText(caller)}`;
}

function reasonLines({ rules, more, check, holds, why }: Reason): string[] {
  const untold = holds.map((hold) => HOLD_REASONS[hold]).filter((sentence) => !why.includes(sentence));
  return [
    ...rows('Rules', [...rules.map(plainText), ...(more ? [`and ${more} more`] : [])]),
    ...rows('  check', check ? [check] : []),
    ...rows('  holds', holds.length > 0 ? [holds.join(', ')] : []),
    ...rows('  why', [plainText(why), ...untold]),
  ];
}

function policyLines(policy: Explanation['policy'], { yellow }: Colours): string[] {
  const { mode, ignore, checks, trustedCallers, overrides } = policy;
  const setting = (name: string, values: string[]): string[] => rows(name, values, 'restoreAfterDeploys  '.length);
  const byAction = groupBy(Object.entries(checks), ([, { action }]) => action);
  const matched = overrides.map(
    ({ index, reason, applies }) =>
      `overrides[${index}] ${applies ? 'applies' : 'matches, but a later one replaces it'}: ${plainText(reason)}`,
  );
  return [
    ...setting('mode', [mode === 'restore' ? mode : yellow('alert: nothing is restored automatically')]),
    ...setting('ignore', ignore ? [yellow('true: the group is not checked at all')] : []),
    ...(['restore', 'alert', 'off'] as const).flatMap((action) => {
      const ids = byAction.get(action)?.map(([id]) => id);
      return setting(`checks: ${action}`, ids ? [ids.join(', ')] : []);
    }),
    ...setting('lost-rules', [
      `from ${counted(checks['lost-rules'].minRules, 'rule')} and ${checks['lost-rules'].minPercent}% of a direction`,
    ]),
    ...setting('rule-removed', [`by ${checks['rule-removed'].by}`]),
    ...setting('trustedCallers', trustedCallers.length > 0 ? trustedCallers.map(plainText) : ['none']),
    ...(
      ['restoreAfterDeploys', 'settleSeconds', 'deploySettleSeconds', 'probationSeconds', 'incidentDays'] as const
    ).flatMap((name) => setting(name, [String(policy[name])])),
    ...setting('overrides', matched.length > 0 ? matched : ['none matches']),
  ];
}

function rows(label: string, values: string[], width = 'Incident  '.length): string[] {
  return values.map((value, position) => row(position === 0 ? label : '', value, width));
}
