import { trailNotice } from '../../core/decide/notices.js';
import type { SweepState } from '../../core/model/sweep-state.js';
import { publish } from '../act/publisher.js';
import { contextOf, type SweepServices } from '../services.js';

/** Gives the incident about there being no trail, for as long as it is open. */
export async function watchTrail(
  services: SweepServices,
  before: SweepState['noTrail'],
): Promise<SweepState['noTrail']> {
  const { logging, detail } = await services.trails.status();
  if (logging === null) {
    services.log.warn('Could not tell whether a trail is logging', { detail });
    return before;
  }
  const { alert, open } = trailNotice({ logging, detail }, before, contextOf(services));
  if (alert) await publish(services, alert);
  return open;
}
