import type { Alert } from '../alerts/alert.js';
import type { Services } from '../services.js';
import { read, type Stored, update } from '../store/objects.js';
import { PAUSES, type PauseList } from '../store/pauses.js';
import { MINUTE } from '../time.js';

/** By then the invocation that wrote an announcement has ended, so it cannot be sending it too. */
const ABANDONED_AFTER = 3 * MINUTE;

export async function announcePauses(services: Services, alerts: Alert[], stored: Stored<PauseList>): Promise<void> {
  if (alerts.length === 0) return;
  for (const alert of alerts) await services.topic.publish(alert);
  const unsent = ({ incidentId }: Alert): boolean => !alerts.some((sent) => sent.incidentId === incidentId);
  await update(services, PAUSES, (list) => ({ ...list, outbox: list.outbox.filter(unsent) }), stored);
}

/** A pause holds even if SNS is down at that moment. A later sweep then sends its announcement. */
export async function announceAbandonedPauses(services: Services): Promise<void> {
  const stored = await read(services, PAUSES);
  const cutOff = services.clock.now() - ABANDONED_AFTER;
  await announcePauses(
    services,
    stored.value.outbox.filter(({ time }) => Date.parse(time) < cutOff),
    stored,
  );
}
