import type { GroupInfo } from '../rules/group.js';
import { DAY } from '../time.js';
import { matches } from './match.js';
import type { CheckChanges, CheckOptions, Override, Settings } from './settings.js';

/** The settings as they apply to one group. */
export interface Policy extends Settings {
  ignore: boolean;
}

/** The last matching override applies, on top of the account-wide settings. With `merge`, so do those under it. */
export function policyFor(settings: Settings, group: GroupInfo, now: number): Policy {
  const matched = settings.overrides.filter(
    (each) => isCurrent(each, now) && matches(each.match, group, settings.home),
  );
  return matched.slice(firstThatApplies(matched)).reduce(overridden, { ...settings, ignore: false });
}

function overridden(policy: Policy, override: Override): Policy {
  return {
    ...policy,
    mode: override.mode ?? policy.mode,
    restoreAfterDeploys: override.restoreAfterDeploys ?? policy.restoreAfterDeploys,
    checks: changeChecks(policy.checks, override.checks ?? {}),
    undoesWipes: undoesWipes(policy.trustedCallers, override.checks, policy.undoesWipes),
    ignore: override.ignore ?? policy.ignore,
  };
}

function firstThatApplies(matched: readonly Override[]): number {
  const lastThatReplaces = matched.findLastIndex(({ merge }) => !merge);
  return Math.max(lastThatReplaces, 0);
}

export interface MatchedOverride {
  /** Its position in the settings' `overrides`, from 0. */
  index: number;
  reason: string;
  /** False if a later one replaces it. */
  applies: boolean;
}

export function matchedOverrides({ overrides, home }: Settings, group: GroupInfo, now: number): MatchedOverride[] {
  const matched = [...overrides.entries()].filter(
    ([, each]) => isCurrent(each, now) && matches(each.match, group, home),
  );
  const first = firstThatApplies(matched.map(([, override]) => override));
  return matched.map(([index, { reason }], position) => ({ index, reason, applies: position >= first }));
}

export function undoesWipes(trustedCallers: string[], changes: CheckChanges | undefined, otherwise: boolean): boolean {
  const action = changes?.['empty-group']?.action;
  return trustedCallers.length > 0 || (action ? action === 'restore' : otherwise);
}

export function changeChecks(checks: CheckOptions, changes: CheckChanges): CheckOptions {
  const changed = Object.entries(checks).map(([id, options]) => {
    const given = Object.entries(changes[id as keyof CheckOptions] ?? {}).filter(([, value]) => value !== undefined);
    return [id, { ...options, ...Object.fromEntries(given) }];
  });
  return Object.fromEntries(changed) as CheckOptions;
}

export function isCurrent({ until }: Override, now: number): boolean {
  return until === undefined || now < Date.parse(until) + DAY;
}
