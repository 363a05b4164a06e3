import type { Context } from '../decide/context.js';
import type { Facts } from '../decide/facts.js';
import { type Forecast, forecast } from '../decide/forecast.js';
import { observe } from '../decide/observe.js';
import type { Group } from '../rules/group.js';
import type { Call } from '../trail/call.js';
import { firstSeen, type Played, withIds } from './play.js';

/** What the guard would do if a group were emptied today. */
export interface Forecasts {
  failedDeploy: Forecast;
  wipe: Forecast;
}

/** A group whose past is not known up to today has no `played`, and is taken as a first sweep would take it. */
export function forecastsOf(
  listed: Group,
  calls: readonly Call[],
  played: Played | undefined,
  context: Context,
  facts: Facts,
): Forecasts | 'no-ingress' {
  const isKnown = played?.record.present !== undefined;
  const group = isKnown ? played.group : { ...listed, rules: withIds(listed.rules, calls, context.now) };
  // The forecast would be about its egress, and a group that is cut off would count as protected.
  if (!group.rules.some(({ direction }) => direction === 'ingress')) return 'no-ingress';
  const observation = observe(isKnown ? played.record : firstSeen(group, calls, context), group, context);
  const ahead = { ...facts, getsEvents: true };
  return { failedDeploy: forecast(observation, ahead, 'failed-deploy'), wipe: forecast(observation, ahead, 'person') };
}
