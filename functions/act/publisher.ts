import type { Alert } from '../../core/alerts/alert.js';
import { admit, mayWait, waitingAhead } from '../../core/decide/folding/admit.js';
import { endedDigests } from '../../core/decide/folding/open-digests.js';
import { sendingDueAt } from '../../core/decide/folding/sending.js';
import type { Held } from '../../core/model/held.js';
import { secondsUntil } from '../../core/time.js';
import { contextOf, type Publishing } from '../services.js';
import { fileOf, saveAlert } from '../store/incidents.js';
import { read, UnreadableObject } from '../store/objects.js';
import { HELD } from '../store/shared.js';
import { updateTogether } from '../store/update-together.js';

/** The alert has gone out, but its incident's command and the ledger lack it until it is published again. */
export class NotStored extends Error {
  override name = 'NotStored';
  constructor({ incidentId }: Alert, cause: unknown) {
    super(`An alert of ${incidentId} was not stored: ${cause}`, { cause });
  }
}

/**
 * Every message to the operator leaves through here: at once, or later in a digest. If this throws, the caller must
 * come again with the same alert.
 */
export async function publish(services: Publishing, given: Alert): Promise<void> {
  const alert = await routable(services, given);
  const file = fileOf(alert);
  if (!mayWait(alert) && !alert.digest && !alert.operator) {
    // It says that the guardrail is in trouble, so it must not depend on more of it than the topic.
    await send(services, alert);
    const entered = saveAlert(services, alert, file).then(() => tellLedger(services, alert, file));
    return entered.catch((error) => services.log.warn('Not entered in the ledger', { error }));
  }
  try {
    await saveAlert(services, alert, file);
  } catch (error) {
    // Without its file it cannot wait, so it goes out now unless it would overtake its own incident.
    const held = await read(services, HELD).catch(() => undefined);
    if (held && waitingAhead(held.value, alert).length > 0) throw error;
    await send(services, alert);
    throw new NotStored(alert, error);
  }
  await (mayWait(alert) ? sendOrHold(services, alert, file) : send(services, alert));
  // A digest only repeats alerts that the ledger has.
  if (!alert.digest) await tellLedger(services, alert, file);
  if (alert.outcome.endsWith('restored') && !alert.viaHub) services.log.count('Restores');
}

/** If the ledger's queue refuses, the guard's takes the word and passes it on. So the alert need not be sent again. */
async function tellLedger({ ledger, queue }: Publishing, { incidentId }: Alert, file: string): Promise<void> {
  const news = { type: 'alert', incidentId, file } as const;
  await ledger?.send(news, 0).catch(() => queue.send(news, 0));
}

/** For an alert that has had its turn. */
export async function send({ topic, log }: Publishing, alert: Alert): Promise<void> {
  await topic.publish(alert);
  log.info('Reported', logFields(alert));
}

/** Has the guard come back when the next of the held messages is due. */
export async function remindOfHeld(services: Publishing, held: Held): Promise<void> {
  const context = contextOf(services);
  const dueAt = sendingDueAt(held, context);
  if (dueAt === undefined) return;
  await services.queue.send({ type: 'breaker-digest' }, secondsUntil(dueAt, context.now));
}

/** A pause, or an unreadable record, knows only its group's id. A route may match the name, the VPC or the tags. */
async function routable({ settings, ec2 }: Publishing, alert: Alert): Promise<Alert> {
  if (!alert.groupId || alert.groupName !== undefined || !settings.routes.some(({ match }) => match)) return alert;
  const group = await ec2?.group(alert.groupId).catch(() => undefined);
  return group ? { ...alert, groupName: group.name, vpcId: group.vpcId, groupTags: group.tags } : alert;
}

async function sendOrHold(services: Publishing, alert: Alert, file: string): Promise<void> {
  let held: Held;
  try {
    held = await updateTogether(services, HELD, (before) => admit(before, alert, file, contextOf(services)));
  } catch (error) {
    if (!(error instanceof UnreadableObject)) throw error;
    await send(services, alert);
    // Whoever gets this reminder meets the same object, and reports it.
    return services.queue.send({ type: 'breaker-digest' }, 0);
  }
  if (held.sent?.includes(file)) return;
  const own = held.waiting.find((each) => each.file === file);
  if (own) services.log.info('Left to a digest', { ...logFields(alert), lane: own.lane });
  else await send(services, alert);
  // The first alert of a lane sends the reminder for all that follow it.
  const isFirst = own && own === held.waiting.find(({ lane }) => lane === own.lane);
  if (isFirst || (!own && endedDigests(held, contextOf(services)).length > 0)) await remindOfHeld(services, held);
}

function logFields({ groupId, incidentId, outcome, holds, findings }: Alert): Record<string, unknown> {
  return { groupId, incidentId, outcome, holds, checks: findings.map(({ check }) => check) };
}
