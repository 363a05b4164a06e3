import type { Forecast } from '../decide/forecast.js';
import { groupBy } from '../group-by.js';
import { HOLD_REASONS, type HoldId } from '../policy/hold-reasons.js';
import { matches } from '../policy/match.js';
import { isCurrent } from '../policy/policy.js';
import type { Settings } from '../policy/settings.js';
import { isTrusted } from '../policy/trust.js';
import type { GroupInfo } from '../rules/group.js';
import type { Caller } from '../trail/call.js';

/** How many of today's groups would get all, some or none of their rules back. */
export interface Protection extends Record<Forecast['restored'], number> {
  /** What keeps rules out, the commonest first. A group may be under several. */
  reasons: { hold?: HoldId; why: string; groups: Pick<GroupInfo, 'id' | 'name'>[] }[];
}

export interface Coverage {
  groups: number;
  /** Those of them that have no ingress to lose. They are in neither `failedDeploy` nor `wipe`. */
  noIngress: Pick<GroupInfo, 'id' | 'name'>[];
  failedDeploy: Protection;
  wipe: Protection;
  /** The settings that do nothing. `setting` is the place in the file. */
  unmatched: { setting: string; value: string; why: string }[];
}

export function protectionOf(forecasts: readonly { group: GroupInfo; forecast: Forecast }[]): Protection {
  const count = (wanted: Forecast['restored']): number =>
    forecasts.filter(({ forecast }) => forecast.restored === wanted).length;
  const held = forecasts.flatMap(({ group: { id, name }, forecast: { holds, why } }) =>
    why.map((sentence) => ({ hold: holds.find((hold) => HOLD_REASONS[hold] === sentence), why: sentence, id, name })),
  );
  const reasons = [...groupBy(held, ({ why }) => why)].map(([why, some]) => ({
    hold: some[0]?.hold,
    why,
    groups: some.map(({ id, name }) => ({ id, name })),
  }));
  return {
    ...{ all: count('all'), some: count('some'), none: count('none') },
    reasons: reasons.sort((a, b) => b.groups.length - a.groups.length),
  };
}

export function unmatchedSettings(
  { overrides, routes, trustedCallers, home }: Settings,
  groups: readonly GroupInfo[],
  callers: readonly Caller[],
  now: number,
): Coverage['unmatched'] {
  const noGroup = 'It matches no group.';
  const ofOverrides = overrides.flatMap((override, index) => {
    const isMatched = groups.some((group) => matches(override.match, group, home));
    const why = !isCurrent(override, now) ? `It ended on ${override.until}.` : !isMatched && noGroup;
    return why ? { setting: `overrides[${index}]`, value: override.reason, why } : [];
  });
  const ofRoutes = routes.flatMap(({ match }, index) =>
    !match || groups.some((group) => matches(match, group, home))
      ? []
      : { setting: `routes[${index}]`, value: JSON.stringify(match), why: noGroup },
  );
  const distinct = [...new Map(callers.map((caller) => [caller.session ?? caller.arn, caller])).values()];
  const ofCallers = trustedCallers.flatMap((pattern, index) =>
    distinct.some((caller) => isTrusted(caller, [pattern]))
      ? []
      : {
          setting: `trustedCallers[${index}]`,
          value: pattern,
          why: 'No such caller changed a group in this time, so check its spelling.',
        },
  );
  return [...ofOverrides, ...ofRoutes, ...ofCallers];
}
