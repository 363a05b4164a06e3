import { randomUUID } from 'node:crypto';
import { HUB_BUS } from '../core/hub-names.js';
import { busEvent } from '../sandbox/bus-event.js';
import { PAYMENTS, PROD_UNIT } from '../sandbox/organization/landscape.js';
import type { Organization } from '../sandbox/organization/organization.js';
import { deployed, scheduledSweep } from './region.js';

/** Makes the hub know of `installs` installs: the one real member, and copies of its heartbeat from other accounts. */
export async function growFleet(organization: Organization, installs: number): Promise<void> {
  const bus = organization.hub.events.bus(HUB_BUS);
  await scheduledSweep(organization.account(PAYMENTS));
  await organization.settle();
  const heartbeat = bus.log.findLast((event) => event['detail-type'] === 'Heartbeat');
  if (!heartbeat) throw new Error('The member sent no heartbeat.');
  for (let index = 1; index < installs; index++) {
    const account = String(700_000_000_000 + index);
    organization.partition.organizations.accounts.set(account, { parent: PROD_UNIT, state: 'ACTIVE' });
    bus.put({ ...JSON.parse(JSON.stringify(heartbeat).replaceAll(PAYMENTS, account)), id: randomUUID() });
  }
  await organization.settle();
  await watch(organization);
  organization.forget();
}

/** The hub's scheduled look for silent and missing installs. */
export async function watch({ hub }: Organization): Promise<void> {
  const event = busEvent('aws.events', 'Scheduled Event', hub.clock.now(), hub.place);
  const { error } = await hub.lambda.invoke(deployed(hub, 'hub'), JSON.stringify(event));
  if (error) throw new Error(`The hub failed: ${error.errorMessage}`);
  await hub.settle();
}
