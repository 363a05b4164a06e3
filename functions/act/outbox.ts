import type { Alert } from '../alerts/alert.js';
import { backoff } from '../decide/schedule.js';
import { unchanged } from '../decide/snapshot.js';
import type { Services } from '../services.js';
import { holdForDigest, sharesDigest } from './breaker-digest.js';
import type { Lease } from './lease.js';

/** Sends the alerts in order, and gives the lease up. If one is not taken, it and the rest stay, and this gives why. */
export async function sendOutbox(services: Services, lease: Lease): Promise<unknown> {
  const unsent = [...lease.record.outbox];
  let failure: unknown;
  try {
    for (const alert of lease.record.outbox) {
      await send(services, lease, alert);
      unsent.shift();
    }
  } catch (error) {
    failure = error;
  }
  const resendAt = unsent[0] && backoff(Date.parse(unsent[0].time), services.clock.now());
  await lease.amend((record) => unchanged({ ...record, outbox: unsent, resendAt, lease: undefined }));
  return failure;
}

async function send(services: Services, lease: Lease, alert: Alert): Promise<void> {
  const { groupId, incidentId, outcome, holds, findings } = alert;
  if (sharesDigest(alert, lease.record, services)) await holdForDigest(services, alert);
  else await services.topic.publish(alert);
  services.log.info('Reported', { groupId, incidentId, outcome, holds, checks: findings.map(({ check }) => check) });
  if (outcome === 'restored' || outcome === 'partly-restored') services.log.count('Restores');
}
