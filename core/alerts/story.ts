import type { Finding } from '../policy/finding.js';
import type { Caller, DeployTool } from '../trail/call.js';
import type { Alert } from './alert.js';
import { ENDING_SENTENCES } from './ending-sentences.js';
import { changeSummary } from './headline.js';
import { shortLine } from './plain-text.js';
import type { Section } from './section.js';
import { isStillBlocked } from './standing.js';
import { tellingFindings } from './telling-findings.js';
import { whyForce, whyNot } from './why-not.js';

const SENTENCE_LENGTH = 600;

const TOOL_NAMES: Record<DeployTool, string> = {
  terraform: 'Terraform',
  opentofu: 'OpenTofu',
  pulumi: 'Pulumi',
  cloudformation: 'CloudFormation',
  crossplane: 'Crossplane',
  ansible: 'Ansible',
  ack: 'AWS Controllers for Kubernetes',
};

const STILL_BLOCKED = 'The incident is closed, but the traffic of the rules listed below is still blocked.';
const FLAPPING =
  'This has come back for the third time within an hour. It stays open until an hour has been quiet, and is not alerted again meanwhile.';

export function toolName(tool: DeployTool): string {
  return TOOL_NAMES[tool];
}

/** What broke, who did it, what we did and why not. */
export function story(alert: Alert): Section[] {
  const { outcome, findings, notes, operator, mayBeUnwanted, cut } = alert;
  const omitted = (path: string): number => cut?.omitted[path] ?? 0;
  const did = changeSummary(alert);
  const broke = tellingFindings(findings).map((finding) => findingLine(finding, alert));
  const force = section('Why some rules need force', whyForce(alert));
  if (outcome === 'resolved') {
    return [
      section('What happened', endingLines(alert), omitted('notes')),
      section('What was wrong', broke, omitted('findings')),
      force,
    ];
  }
  const flapping = alert.flapping ? [FLAPPING] : [];
  if (findings.length === 0 || operator || mayBeUnwanted) {
    const happened = [
      ...notes,
      ...(mayBeUnwanted ? broke : []),
      ...flapping,
      ...(did ? [`${did}.`] : []),
      ...(operator?.incidentId ? [`The request named incident ${operator.incidentId}.`] : []),
      ...(operator?.reason ? [`Reason given: "${operator.reason}"`] : []),
    ];
    return [
      section('What happened', happened, omitted('notes')),
      section('Who did it', callers(alert), omitted('otherCallers')),
      section(operator?.action === 'quarantine' ? 'Why not revoked' : 'Why not restored', whyNot(alert)),
      force,
    ];
  }
  const who = callers(alert);
  const nothing = outcome === 'failed' ? 'The restore failed.' : 'Nothing: the group is unchanged.';
  return [
    section('What broke', [...flapping, ...broke], omitted('findings')),
    section('Who did it', who.length > 0 ? who : ['Unknown: no CloudTrail event says.'], omitted('otherCallers')),
    section('What the guardrail did', [did ? `${did}, confirmed by reading the group again.` : nothing]),
    section(did ? 'Why not the rest' : 'Why not', whyNot(alert)),
    force,
    section('Also', notes, omitted('notes')),
  ];
}

/** `2026-12-25 14:30:00 UTC` */
export function clockTime(isoTime: string): string {
  return shortLine(isoTime, 40).replace(/T([\d:]+)(\.\d+)?(Z|\+0000)$/, ' $1 UTC');
}

function section(title: string, sentences: string[], omitted = 0): Section {
  return { title, lines: sentences.map((sentence) => shortLine(sentence, SENTENCE_LENGTH)), omitted };
}

function endingLines(alert: Alert): string[] {
  const { ending = 'fixed', notes } = alert;
  const blocked = isStillBlocked(alert) ? [STILL_BLOCKED] : [];
  if (ending !== 'fixed') return [...new Set([ENDING_SENTENCES[ending], ...blocked, ...notes])];
  const lines = [...blocked, ...notes];
  return lines.length > 0 ? lines : [ENDING_SENTENCES.fixed];
}

function findingLine(finding: Finding, alert: Alert): string {
  const { check, message, errorCode } = finding;
  const isRefusal = check === 'failed-replace' || check === 'failed-swap';
  const error = isRefusal && errorCode && !message.includes(errorCode) ? `EC2's error was ${errorCode}.` : '';
  return [`${check}: ${message}`, error, ...origin(finding, alert)].filter(Boolean).join(' ');
}

/** Where the finding's rules came from, and who took them away. */
function origin({ check, addedBy, restoredAt }: Finding, { caller, otherCallers = [] }: Alert): string[] {
  if (restoredAt) return [`The existing rule is one that the guardrail restored at ${clockTime(restoredAt)}.`];
  const added = addedBy ? [`at ${clockTime(addedBy.at)} by ${who(addedBy.caller)}.`] : [];
  if (check !== 'rule-removed') return added.map((words) => `The existing rule was added ${words}`);
  // Of several callers, the alert does not say which is behind which finding.
  const removed = caller && otherCallers.length === 0 ? [`Removed by ${who(caller)}.`] : [];
  return [...added.map((words) => `Added ${words}`), ...removed];
}

function callers({ caller, otherCallers = [], operator }: Alert): string[] {
  if (operator?.by) return [`By ${operator.by}, as the request stated.`];
  return [...new Set([...(caller ? [caller] : []), ...otherCallers].map((each) => `By ${who(each)}`))];
}

function who({ arn, session, tool, console, sourceIdentity, sourceIp }: Caller): string {
  const details = [
    tool ? `with ${toolName(tool)}` : console && 'in the console',
    session && `session ${session.slice(session.lastIndexOf('/') + 1)}`,
    sourceIdentity && `source identity ${sourceIdentity}`,
    sourceIp && `from ${sourceIp}`,
  ].filter(Boolean);
  return details.length > 0 ? `${arn} (${details.join(', ')})` : arn;
}
