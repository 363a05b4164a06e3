import type { InstallRecord } from '../../core/hub/install-record.js';
import type { Member } from '../../core/hub/messages.js';
import { publish } from '../act/publisher.js';
import { fileOf } from '../store/incidents.js';
import { installOf } from '../store/installs.js';
import { update } from '../store/objects.js';
import { updateTogether } from '../store/update-together.js';
import type { HubServices } from './services.js';

/** Changes an install's record, and sends the alerts that wait in it. One that fails is sent at the next change. */
export async function amend(
  services: HubServices,
  member: Member,
  change: (record: InstallRecord) => InstallRecord,
): Promise<InstallRecord> {
  const slot = installOf(member, services.clock.now());
  const record = await updateTogether(services, slot, change);
  if (record.outbox.length === 0) return record;
  for (const alert of record.outbox) await publish(services, alert);
  const sent = new Set(record.outbox.map(fileOf));
  const withoutSent = (latest: InstallRecord): InstallRecord =>
    latest.outbox.length === 0
      ? latest
      : { ...latest, outbox: latest.outbox.filter((each) => !sent.has(fileOf(each))) };
  return (await update(services, slot, withoutSent)).value;
}
