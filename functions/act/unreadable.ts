import { readableNotice, unreadableNotice } from '../../core/decide/notices.js';
import { hash } from '../../core/rules/fingerprint.js';
import { DAY } from '../../core/time.js';
import { contextOf, type Publishing } from '../services.js';
import { KINDS } from '../store/kinds.js';
import { type Address, find, ifUnreadable, UnreadableObject, write } from '../store/objects.js';
import { groupIdIn, readRecord } from '../store/records.js';
import { BREAKER, HELD, INDEX, PAUSES, SWEEP_STATE } from '../store/shared.js';
import { publish } from './publisher.js';

const OPEN = 'notices/open/';

/** Alerts once a day for as long as an object stays unreadable. Any other error is thrown again. */
export async function reportUnreadable(services: Publishing, error: unknown): Promise<undefined> {
  if (!(error instanceof UnreadableObject)) throw error;
  const context = contextOf(services);
  services.log.error('A stored object is unreadable', { key: error.key, error });
  if (services.isReadOnly) return;
  const subject = hash(`${error.key} ${error.etag}`);
  const today = dailyKey(subject, context.now);
  if (await services.bucket.get(today)) return;
  const { key, message } = error;
  const alert = unreadableNotice({ key, message, groupId: groupIdIn(key) }, subject, context);
  if (alert.state === 'open') await write(services, { key: `${OPEN}${subject}.json`, kind: KINDS.notice }, { key });
  await publish(services, alert);
  await write(services, { key: today, kind: KINDS.notice }, { key });
}

/** Ends the incidents of the objects that are readable again, or gone. */
export async function reportReadable(
  services: Publishing,
  reread: (key: string) => Promise<unknown> = (key) => rereadOwn(services, key),
): Promise<void> {
  const { bucket, clock } = services;
  for (const { key: notice } of await bucket.list(OPEN)) {
    const stored = await find(services, { key: notice, kind: KINDS.notice }).catch(ifUnreadable(undefined));
    if (!stored || !(await reread(stored.value.key).then(() => true, ifUnreadable(false)))) continue;
    const { key } = stored.value;
    const subject = notice.slice(OPEN.length, -'.json'.length);
    await publish(services, readableNotice({ key, groupId: groupIdIn(key) }, subject, contextOf(services)));
    // If the same version comes back today, that is news again.
    await bucket.delete(dailyKey(subject, clock.now()));
    await bucket.delete(notice);
  }
}

async function rereadOwn(services: Publishing, key: string): Promise<unknown> {
  const groupId = groupIdIn(key);
  const shared: Address<unknown> | undefined = [PAUSES, BREAKER, HELD, SWEEP_STATE, INDEX].find(
    (slot) => slot.key === key,
  );
  return groupId ? readRecord(services, groupId) : shared && find(services, shared);
}

function dailyKey(subject: string, now: number): string {
  return `notices/${subject}-${Math.floor(now / DAY)}.json`;
}
