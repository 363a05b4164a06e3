import type { CheckId, Finding } from '../../core/policy/finding.js';
import type { Severity } from '../../core/policy/severity.js';
import type { Rule } from '../../core/rules/rule.js';
import type { Place, Unresolved } from './model.js';

/** These are about a deploy and not about a group, so the guard has no such checks, and neither have the settings. */
const DEPLOY_CHECKS = ['invalid-rule', 'quota', 'group-replaced'] as const;

export interface PredictedFinding extends Omit<Finding, 'check'> {
  check: CheckId | (typeof DEPLOY_CHECKS)[number];
}

export function isGuardsCheck(check: PredictedFinding['check']): check is CheckId {
  return !DEPLOY_CHECKS.some((id) => id === check);
}

/** The rules of a finding that must not show them. No format writes what is under a symbol. */
export const HIDDEN_RULES = Symbol('hidden rules');

/** A finding as in an alert, with the resource to change and the way to change it. */
export interface PlacedFinding extends PredictedFinding, Place {
  severity: Severity;
  /** The group's address, or its id where the input does not define it. */
  group: string;
  groupId?: string;
  /** The other resources concerned. */
  related: Place[];
  /** In a template, when the finding applies. */
  condition?: string;
  /** In a template, the parameters that were taken at their defaults. */
  defaults?: string[];
  fix: string;
  /** Why it does not fail the run. */
  excused?: 'baseline' | 'not-new' | 'severity';
  [HIDDEN_RULES]?: Rule[];
}

/** Worth knowing, and no reason to fail a build. */
export interface Note extends Place {
  note: 'interruption' | 'handover' | 'undeclared-rules' | 'default-group' | 'vpc-unknown' | 'quota-unknown';
  message: string;
  fix: string;
}

/** What `--format json` prints. Scripts depend on these names. */
export interface Report {
  version: 1;
  groups: number;
  rules: number;
  findings: PlacedFinding[];
  notes: Note[];
  unresolved: Unresolved[];
}

export type Topic = PlacedFinding['check'] | Note['note'] | 'unresolved';

/** These checks judge who did what, so they need CloudTrail's events, and `check` never reports them. */
type NeedsEvents = 'failed-swap' | 'quarantine-broken';

export const DESCRIPTIONS: Partial<Record<Topic, string>> = {
  'empty-group': 'A group that stays loses every rule of a direction.',
  'failed-replace': 'Rules are revoked, and the Authorize that follows is rejected.',
  'lost-rules': 'A group that stays loses many of its rules.',
  'rule-removed': 'A rule is revoked although a resource that stays declares it.',
  'duplicate-peer': 'Two rules have the same peer and overlapping traffic.',
  'ipv6-twin': 'Traffic is allowed over IPv4 and not over IPv6.',
  'ignored-ports': 'Ports are given for a protocol that has none, so all are open.',
  'ownership-conflict': 'Inline rules and separate rule resources own one direction of a group.',
  'open-to-world': 'A sensitive port is open to the internet.',
  'invalid-rule': 'A rule has a value that EC2 rejects.',
  quota: 'A direction would have more rules than EC2 allows.',
  'group-replaced': 'A group that has rules is deleted before its successor exists.',
  interruption: 'A replace interrupts rules that it does not change.',
  handover: 'A rule passes from one resource to another.',
  'undeclared-rules': 'A rule resource is added to a group that may have dynamic blocks.',
  'default-group': "Adopting a VPC's default group revokes its rules, which the input does not show.",
  'quota-unknown': 'The input does not say whether a group stays within its quota.',
  'vpc-unknown': 'The input does not say whether a VPC has an IPv6 range.',
  unresolved: 'A rule could not be judged.',
} satisfies Record<Exclude<Topic, NeedsEvents>, string>;
