import { groupBy } from '../../../core/group-by.js';
import { rulesOf } from '../../../core/model/known-rules.js';
import { isLoss } from '../../../core/policy/finding.js';
import { policyFor } from '../../../core/policy/policy.js';
import type { CheckOptions, Settings } from '../../../core/policy/settings.js';
import type { Severity } from '../../../core/policy/severity.js';
import { among } from '../../../core/rules/diff.js';
import { ruleKey } from '../../../core/rules/rule.js';
import { Allowance } from '../allowance.js';
import type { Place, Reading, Unresolved } from '../model.js';
import {
  DESCRIPTIONS,
  HIDDEN_RULES,
  isGuardsCheck,
  type Note,
  type PlacedFinding,
  type PredictedFinding,
  type Report,
} from '../report.js';
import { adoptionNotes } from './default-groups.js';
import { type Group, identityOf, joinGroups } from './groups.js';
import { faultsOf, invalidRulePredictions } from './invalid-rules.js';
import { lossPredictions } from './losses.js';
import { ownershipPredictions } from './ownership.js';
import type { Predicted } from './prediction.js';
import { quotaOf } from './quota.js';
import { replacePredictions } from './replaces.js';
import { statePredictions } from './state.js';

const UNIDENTIFIED = 'The input does not say which group it is in, so it was not compared with the other rules.';

export function predict(readings: Reading[], settings: Settings, now: number): Report {
  const groups = joinGroups(readings);
  const allowance = new Allowance();
  for (const { unresolved } of readings) allowance.spend('findings', unresolved.length);
  const verdicts = groups.map((group) => judge(group, settings, now, allowance));
  const notes = verdicts.flatMap((verdict) => verdict.notes);
  const unresolved = [...readings, ...verdicts].flatMap((each) => each.unresolved);
  return {
    version: 1,
    groups: groups.filter(({ role }) => role === 'defined').length,
    rules: groups.reduce((sum, group) => sum + ruleCount(group), 0),
    findings: verdicts.flatMap(({ findings }) => findings),
    notes: firstOfEach(notes, (note) => (note.note.endsWith('-unknown') ? note.fix : note)),
    unresolved,
  };
}

/** A rule that EC2 has already, and that a new resource declares, is still one rule. */
function ruleCount({ rules, undeclared }: Group): number {
  return rules.length - among(rulesOf(undeclared), rulesOf(rules.slice(undeclared.length))).length;
}

function judge(
  group: Group,
  settings: Settings,
  now: number,
  allowance: Allowance,
): Pick<Report, 'findings' | 'notes' | 'unresolved'> {
  const { checks, ignore, rulesPerGroup } = policyFor(settings, group.info, now);
  if (ignore) return { findings: [], notes: [], unresolved: [] };
  const quota = quotaOf(group, rulesPerGroup, allowance);
  const isOff = ({ check }: Pick<PredictedFinding, 'check'>): boolean =>
    isGuardsCheck(check) && checks[check].action === 'off';
  const predictions = [
    ...quota.predictions,
    ...replacePredictions(group, quota.refused),
    ...lossPredictions(group, checks),
    ...adoptionNotes(group),
    ...ownershipPredictions(group),
    ...statePredictions(group, checks, allowance),
    ...invalidRulePredictions(group),
  ].filter((each) => !('finding' in each && isOff(each.finding)));
  allowance.spend('findings', predictions.length + group.doubts.length);
  const unproven = predictions
    .filter((each) => 'reason' in each)
    .map(({ finding: _finding, ...unresolved }): Unresolved => unresolved);
  const faults = new Set(group.owners.flatMap(faultsOf));
  const doubts = group.doubts.filter((doubt) => !faults.has(doubt)).map(({ place, reason }) => ({ ...place, reason }));
  const unidentified = group.role === 'unidentified' && group.rules.length > 0 && doubts.length === 0;
  return {
    findings: predictions.filter((each) => 'places' in each).map((each) => placed(each, group, checks)),
    notes: predictions.filter((each): each is Note => 'note' in each),
    unresolved: unidentified ? [{ ...group.place, reason: UNIDENTIFIED }] : [...doubts, ...unproven],
  };
}

function placed(predicted: Predicted, group: Group, checks: CheckOptions): PlacedFinding {
  const { finding, places, declared = [], fix } = predicted;
  const [place = group.place, ...related] = firstOfEach(places, ({ file, address }: Place) => `${file}\n${address}`);
  const conditions = [...new Set(declared.flatMap(({ when }) => when?.label ?? []))];
  const defaults = [...new Set(declared.flatMap((each) => each.defaults ?? []))];
  return {
    ...finding,
    severity: severityOf(predicted, checks),
    ...place,
    ...identityOf(group),
    related,
    condition: conditions.join(' and ') || undefined,
    defaults: defaults.length > 0 ? defaults : undefined,
    fix,
    ...redaction(finding, group),
  };
}

function severityOf({ finding: { check }, failsDeploy }: Predicted, checks: CheckOptions): Severity {
  if (!isGuardsCheck(check)) return 'critical';
  return (
    checks[check].severity ?? (failsDeploy || isLoss({ check }) || check === 'open-to-world' ? 'critical' : 'warning')
  );
}

/** A plan holds sensitive values in the clear, so they can be judged. They must not reach a build's log. */
function redaction({ check, rules, missing = [] }: PredictedFinding, { secrets }: Group): Partial<PlacedFinding> {
  if (![...rules, ...missing].some((rule) => secrets.has(ruleKey(rule)))) return {};
  const message = `${DESCRIPTIONS[check]} The rules are not shown, because they hold a sensitive value.`;
  const fix = check === 'ipv6-twin' ? { fix: 'Add its IPv6 twin.' } : {};
  return { rules: [], [HIDDEN_RULES]: rules, missing: undefined, askedPorts: undefined, message, ...fix };
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1));
}
