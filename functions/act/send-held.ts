import pMap from 'p-map';
import type { Alert } from '../../core/alerts/alert.js';
import { bareAlert, digestsOf, entryFor } from '../../core/decide/folding/digests.js';
import { digestEnding, endedDigests } from '../../core/decide/folding/open-digests.js';
import { claimSending, withoutSent } from '../../core/decide/folding/sending.js';
import { raisesAlarm } from '../../core/decide/resending.js';
import { type Held, LANES, type Sending, type Waiting } from '../../core/model/held.js';
import { contextOf, type Publishing } from '../services.js';
import { readAlert } from '../store/incidents.js';
import { read, S3_CONCURRENCY, update } from '../store/objects.js';
import { HELD } from '../store/shared.js';
import { NotStored, publish, remindOfHeld, send } from './publisher.js';
import { reportUnreadable } from './unreadable.js';
import { Unsent } from './unsent.js';

/** SNS suspends an e-mail subscription above ten messages a second. */
const BETWEEN_MESSAGES = 200;

/** Sends the waiting alerts and the ends of digests that are due, and leaves a reminder for the rest. */
export async function sendHeld(services: Publishing, redelivered: boolean): Promise<void> {
  const context = contextOf(services);
  const holder = crypto.randomUUID();
  const found = await read(services, HELD);
  const claimed = await update(services, HELD, (held) => claimSending(held, holder, context), found);
  const { sending } = claimed.value;
  const isOurs = sending?.holder === holder;
  // A sender's reminder is for the case that it dies or fails. An earlier attempt may have died before sending it.
  if (isOurs || redelivered || !sending) await remindOfHeld(services, claimed.value);
  if (!isOurs) return;

  let sent: Alert[];
  try {
    sent = await messagesOf(services, claimed.value, sending);
    await sendInOrder(services, sent);
  } catch (error) {
    const dueAt = found.value.sending?.until ?? context.now;
    throw new Unsent('A digest', raisesAlarm(sending.since, dueAt, sending.until), error);
  }
  const left = await update(services, HELD, (held) => withoutSent(held, sending, sent), claimed);
  await remindOfHeld(services, left.value);
}

async function messagesOf(services: Publishing, held: Held, sending: Sending): Promise<Alert[]> {
  const context = contextOf(services);
  const alertOf = async ({ incidentId, file }: Waiting): Promise<Alert | undefined> =>
    file ? readAlert(services, incidentId, file).catch((error) => reportUnreadable(services, error)) : undefined;
  const all = { concurrency: S3_CONCURRENCY };
  const messages = endedDigests(held, context).map((digest) => digestEnding(digest, context));
  for (const lane of LANES) {
    const waiting = held.waiting.slice(0, sending.count).filter((each) => each.lane === lane);
    if (lane === 'alone') {
      messages.push(...(await pMap(waiting, async (each) => (await alertOf(each)) ?? bareAlert(each, context), all)));
    } else {
      const entries = await pMap(
        waiting,
        async (each) => entryFor(each, await alertOf(each), waiting.length, services.settings),
        all,
      );
      messages.push(...digestsOf(lane, entries, { sending, catchUp: held.catchUp }, context));
    }
  }
  return messages;
}

async function sendInOrder(services: Publishing, messages: readonly Alert[]): Promise<void> {
  let notStored: NotStored | undefined;
  for (const [position, message] of messages.entries()) {
    if (position > 0) await services.clock.sleep(BETWEEN_MESSAGES);
    await (message.digest ? publish : send)(services, message).catch((error) => {
      if (!(error instanceof NotStored)) throw error;
      notStored = error;
    });
  }
  if (notStored) throw notStored;
}
