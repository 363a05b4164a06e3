import type { Alert } from '../alerts/alert.js';
import type { Services } from '../services.js';
import { read, type Stored, update } from '../store/objects.js';
import { PAUSES, type PauseList } from '../store/pauses.js';

/** A pause holds even if SNS is down at that moment. The next sweep then sends its announcement. */
export async function announcePauses(services: Services, known?: Stored<PauseList>): Promise<void> {
  const stored = known ?? (await read(services, PAUSES));
  const { outbox } = stored.value;
  if (outbox.length === 0) return;
  for (const alert of outbox) await services.topic.publish(alert);
  const unsent = ({ incidentId }: Alert): boolean => !outbox.some((sent) => sent.incidentId === incidentId);
  await update(services, PAUSES, (list) => ({ ...list, outbox: list.outbox.filter(unsent) }), stored);
}
