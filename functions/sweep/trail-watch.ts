import { blankAlert } from '../decide/blank-alert.js';
import { contextOf, type ServicesWithTrails } from '../services.js';
import type { SweepState } from '../store/sweep-state.js';
import { DAY } from '../time.js';

/** Without a trail no event arrives, and nothing is ever restored. That is alerted once a day until it is fixed. */
export async function watchTrail(
  services: ServicesWithTrails,
  open: SweepState['noTrail'],
): Promise<SweepState['noTrail']> {
  const { logging, detail } = await services.trails.status();
  const context = contextOf(services);
  const blank = blankAlert(context, logging ? 'resolved' : 'alerted', 'no trail');
  const incidentId = open?.incidentId ?? blank.incidentId;
  if (logging === null) {
    services.log.warn('Could not tell whether a trail is logging', { detail });
    return open;
  }
  if (logging) {
    if (open)
      await services.topic.publish({ ...blank, incidentId, notes: ['A trail is logging write events again.', detail] });
    return undefined;
  }
  if (open && open.alertedAt > context.now - DAY) return open;
  const notes = [
    'No CloudTrail trail is logging write events in this region.',
    detail,
    'The guardrail gets no events, so it restores nothing and only notices changes at each sweep.',
  ];
  await services.topic.publish({ ...blank, incidentId, notes });
  return { incidentId, alertedAt: context.now };
}
