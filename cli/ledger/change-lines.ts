import { callerText, whoText } from '../../core/alerts/caller-text.js';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import type { Change, Exposure, Return } from '../../core/ledger/change.js';
import { without } from '../../core/rules/diff.js';
import type { Rule } from '../../core/rules/rule.js';
import { ruleText } from '../../core/rules/rule-text.js';
import type { Colours } from '../terminal.js';
import { durationText } from '../text/durations.js';
import { accessText, describedText, groupText } from '../text/rules.js';
import { timeText } from '../text/times.js';

/** Of each list. A deploy revokes and authorizes dozens of rules to change one. */
const RULES_SHOWN = 6;

export function changeLines(change: Change, colours: Colours): string[] {
  const { bold, red, green, yellow } = colours;
  const { time, groupId, groupName, added, removed, stillGone = [], openToWorld = [], ruleIds = [] } = change;
  const group = groupId ? groupText({ groupId, groupName }) : groupName ? plainText(groupName) : '';
  const details = [
    `by ${whoText(change)}`,
    ...reasonLines(change),
    ...firstOf([...stillGone, ...without(removed, stillGone)].map((rule) => red(`- ${describedText(rule)}`))),
    ...firstOf(added.map((rule) => green(`+ ${describedText(rule)}`))),
    ...firstOf((change.requested ?? []).map((rule) => `asked for ${requestedText(rule)}`)),
    ...firstOf(ruleIds.map((id) => `named ${id} by its id alone`)),
    ...fateLines(change).map(yellow),
    ...openToWorld.map((exposure) => red(exposureText(exposure, change))),
  ];
  return [`${timeText(time)}  ${bold(whatText(change))}  ${group}`.trimEnd(), ...details.map((line) => `    ${line}`)];
}

function whatText({ kind, action, error, deleted }: Change): string {
  if (error) return `${kind} failed (${plainText(error)})`;
  if (kind === 'operator') return action === 'deploy' ? 'deploy of the guardrail' : `operator's ${action}`;
  return deleted ? 'unexplained delete' : kind;
}

function reasonLines({ incidentId, why, reason }: Change): string[] {
  return [
    ...(why ? [plainText(incidentId ? `${why} (${incidentId})` : why)] : []),
    ...(reason ? [`reason given: "${plainText(reason)}"`] : []),
  ];
}

function fateLines({ kind, deleted, removed, cameBack = [], stillGone, followedUntil }: Change): string[] {
  if (removed.length === 0 || kind === 'operator' || kind === 'delete' || deleted) return [];
  const gone = cameBack.length > 0 ? (stillGone ?? []) : removed;
  const notBack = followedUntil ? `had not come back by ${timeText(followedUntil)}` : 'did not come back';
  const which = gone.length === 1 && gone[0] ? accessText(gone[0]) : counted(gone.length, 'rule');
  return [...cameBack.map(returnText), ...(gone.length > 0 ? [`${which} ${notBack}`] : [])];
}

function exposureText({ rule, seconds }: Exposure, { followedUntil }: Change): string {
  const standing = followedUntil ? `until at least ${timeText(followedUntil)}` : 'since then';
  // A list counts as it is today, or as the internet if it cannot be read.
  const what = rule.peer.kind === 'prefix-list' ? 'MAY HAVE BEEN OPEN' : 'OPEN';
  return `${what} TO THE INTERNET ${seconds === undefined ? standing : `for ${shortText(seconds)}`}: ${ruleText(rule)}`;
}

function returnText({ rules, seconds, caller, byGuardrail }: Return): string {
  const who = byGuardrail ? 'the guardrail' : caller ? callerText(caller) : 'someone that no event names';
  return `${counted(rules, 'rule')} came back after ${shortText(seconds)}, by ${who}`;
}

/** CloudTrail's times have whole seconds. */
function shortText(seconds: number): string {
  return seconds === 0 ? 'less than 1 s' : durationText(seconds);
}

function requestedText({ direction, ...rule }: NonNullable<Change['requested']>[number]): string {
  const whole: Rule = { ...rule, direction: direction ?? 'ingress' };
  return direction ? describedText(whole) : `${rule.id} to become ${ruleText(whole).replace(' from ', ' with ')}`;
}

function firstOf(lines: string[]): string[] {
  if (lines.length <= RULES_SHOWN + 1) return lines;
  return [...lines.slice(0, RULES_SHOWN), `  and ${lines.length - RULES_SHOWN} more, which --json lists`];
}
