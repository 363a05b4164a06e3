import { groupBy } from '../../group-by.js';
import type { Incident } from '../../model/incident.js';
import { rulesOf } from '../../model/known-rules.js';
import { standingQuarantine } from '../../model/record.js';
import type { PrefixLists } from '../../policy/checks/open-to-world.js';
import { quarantineBroken } from '../../policy/checks/quarantine-broken.js';
import type { Finding } from '../../policy/finding.js';
import { findingKey } from '../../policy/finding.js';
import { stateFindings, switchedOn } from '../../policy/rule-checks.js';
import { rangeContains } from '../../rules/cidr.js';
import { among, without } from '../../rules/diff.js';
import type { Rule } from '../../rules/rule.js';
import { peerKey, ruleKey, ruleKeys } from '../../rules/rule.js';
import { coveredBy, trafficOverlaps } from '../../rules/traffic.js';
import type { Evidence } from '../evidence/evidence.js';
import type { Facts } from '../facts.js';
import { bornWith, knownGood } from '../known-good.js';
import type { Observation } from '../observation.js';

// Step 5, for the group as it stands: what is wrong with it that was not wrong with the known good.

export interface Offence {
  finding: Finding;
  /** The new rules that cause it. */
  revoke: Rule[];
  /** The removed rules that would put it right: what the new ones were edited from, or a lost IPv6 twin. */
  add: Evidence[];
  /** The open incident that has it already. */
  incident?: Incident;
}

export function findOffences(observation: Observation, { lookups }: Facts, evidence: readonly Evidence[]): Offence[] {
  const { record, group, policy, context } = observation;
  const known = knownGood(record, context.now);
  const newKeys = ruleKeys(without(group.rules, known));
  const isNew = (rule: Rule): boolean => newKeys.has(ruleKey(rule));
  const newLists = new Set(group.rules.filter(isNew).map(({ peer }) => peerKey(peer)));
  const lists: PrefixLists = { get: (id) => (newLists.has(id) ? lookups.prefixLists.get(id) : undefined) };
  const all = stateFindings(group.rules, policy.checks, true, lists);
  const wasThere = all.length > 0 ? standsIn(known) : () => true;
  const isDualStack = (): boolean => lookups.vpcRanges().some((range) => range.includes(':'));
  const stood = record.incidents.length > 0 ? standsIn(rulesOf(record.present)) : () => false;
  const open = new Map(
    record.incidents.flatMap((incident) =>
      incident.findings.filter(stood).map((finding) => [findingKey(finding), incident]),
    ),
  );
  // What stood at the last judgement and is in no incident needed no answer then, as after a trusted caller's change.
  const findings = all
    .filter((finding) => !wasThere(finding) && (!stood(finding) || open.has(findingKey(finding))))
    .filter(({ check }) => check !== 'ipv6-twin' || policy.checks[check].when === 'always' || isDualStack());

  // A rule that was put back after the edit, and has been revoked or edited again, is gone for another reason.
  const edited = evidence.filter(({ rule }) =>
    observation.journal.removals(rule).every((touch) => touch.call.kind === 'modify' && touch.rule.id === rule.id),
  );
  const byId = groupBy(edited, ({ rule }) => rule.id);
  return [...findings, ...switchedOn(policy.checks, quarantineBroken(addedInQuarantine(observation)))].map(
    (finding) => {
      const isCause = (rule: Rule): boolean =>
        finding.check === 'quarantine-broken' || (isNew(rule) && !bornWith(record, observation.journal, rule));
      const revoke = finding.rules.filter(isCause);
      const originals = revoke.flatMap(
        ({ id }) =>
          byId
            .get(id)
            ?.filter(({ removal }) => !removal.offended)
            .at(-1) ?? [],
      );
      const add = revoke.length > 0 ? originals : lostTwins(finding, evidence, known);
      return { finding, revoke, add, incident: open.get(findingKey(finding)) };
    },
  );
}

/** Gives a test of whether a finding about a group's state is true of these rules too. */
export function standsIn(rules: readonly Rule[]): (finding: Finding) => boolean {
  const keys = ruleKeys(rules);
  const isCovered = coveredBy(rules.filter((rule) => rule.peer.kind === 'ipv6'));
  return ({ rules: named, missing: twins = [] }) =>
    named.every((rule) => keys.has(ruleKey(rule))) && !twins.some(isCovered);
}

export function copyOf(rule: Rule): string {
  return `${rule.id} ${ruleKey(rule)}`;
}

function addedInQuarantine({ record, group }: Observation): Rule[] {
  const quarantine = standingQuarantine(record);
  const had = new Set(quarantine?.had);
  return quarantine ? without(group.rules, rulesOf(record.present)).filter((rule) => !had.has(copyOf(rule))) : [];
}

function lostTwins(
  { missing: [twin] = [] }: Finding,
  evidence: readonly Evidence[],
  known: readonly Rule[],
): Evidence[] {
  const twins = evidence.filter(
    ({ rule }) =>
      twin?.peer.kind === 'ipv6' &&
      rule.peer.kind === 'ipv6' &&
      rule.direction === twin.direction &&
      rangeContains(rule.peer.cidr, twin.peer.cidr) &&
      trafficOverlaps(rule, twin),
  );
  return twins.filter(({ rule }) => among(known, [rule]).length > 0);
}
