import { testAlerts } from '../../core/decide/test-alerts.js';
import { BadRequest, type RequestFor } from '../../core/payloads/request.js';
import { destinationsOf, isRouted, wants } from '../../core/policy/routes.js';
import { send } from '../act/publisher.js';
import { type ControlServices, contextOf } from '../services.js';
import type { Tested } from './answers.js';
import { subscriptionCount } from './audience.js';

export async function testAlert(services: ControlServices, { groupId }: RequestFor<'test-alert'>): Promise<Tested> {
  const { settings, account, region } = services;
  const group = groupId ? await services.ec2.group(groupId) : undefined;
  if (groupId && !group)
    throw new BadRequest(`groupId: there is no group ${groupId} in account ${account}, ${region}.`);
  const test = testAlerts(contextOf(services), crypto.randomUUID(), group);
  const routable = { severity: 'critical', group, where: { account, region } } as const;
  const destinationIds = destinationsOf(settings)
    .filter((destination) => !group || wants(destination, routable))
    .map(({ id }) => id);

  const throughTopic = async (): Promise<undefined> => {
    for (const alert of test) await send(services, alert);
  };
  const [error, subscriptions, channels] = await Promise.all([
    throughTopic().catch(String),
    subscriptionCount(services),
    destinationIds.length > 0 ? services.testChannels({ test, destinationIds }) : [],
  ]);
  return {
    outcome: !error && channels.every(({ ok }) => ok) ? 'sent' : 'failed',
    incidentId: test[0].incidentId,
    topic: { error, subscriptions },
    channels,
    routes:
      group &&
      settings.routes.map((route, index) => ({
        index,
        matches: isRouted(route, routable),
        minSeverity: route.minSeverity ?? 'info',
      })),
  };
}
