import { blankAlert } from '../decide/blank-alert.js';
import { hash } from '../rules/fingerprint.js';
import { contextOf, type Services } from '../services.js';
import { UnreadableObject, write } from '../store/objects.js';
import { groupIdIn } from '../store/records.js';
import { DAY } from '../time.js';

/** Alerts once a day for as long as an object stays unreadable. Any other error is thrown again. */
export async function reportUnreadable(services: Services, error: unknown): Promise<undefined> {
  if (!(error instanceof UnreadableObject)) throw error;
  const context = contextOf(services);
  services.log.error('A stored object is unreadable', { key: error.key, error });
  const subject = hash(`${error.key} ${error.etag}`);
  const notice = `notices/${subject}-${Math.floor(context.now / DAY)}.json`;
  if (await services.bucket.get(notice)) return;
  await services.topic.publish({
    ...blankAlert(context, 'failed', subject),
    incidentId: `inc-${subject}`,
    groupId: groupIdIn(error.key) ?? null,
    notes: [error.message, consequence(error.key)],
  });
  await write(services, notice, { key: error.key });
}

function consequence(key: string): string {
  if (key.startsWith('groups/')) return 'Until it is readable again, this group is not watched.';
  if (key.startsWith('snapshots/')) return 'The known good and the other snapshots are not affected.';
  if (/pauses|breaker/.test(key)) return 'Until it is readable again, the guardrail alerts but restores nothing.';
  return 'Events are still handled, but sweeps and digests may be slow or missing until it is readable again.';
}
