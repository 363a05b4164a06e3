import pMap from 'p-map';
import type { Subscription } from '../../core/decide/suspended-emails.js';
import type { ChannelState } from '../../core/model/channel-state.js';
import type { SweepState } from '../../core/model/sweep-state.js';
import { type Destination, destinationsOf, getsEverything } from '../../core/policy/routes.js';
import { isoTime } from '../../core/time.js';
import type { SubscriptionCount } from '../ports.js';
import type { SweepServices } from '../services.js';
import { stateOf } from '../store/channels.js';
import { S3_CONCURRENCY, type Slot } from '../store/objects.js';
import type { Status } from './answers.js';

// Who hears the alerts, and who does not.

/** Null when SNS would not say. */
export async function subscriptionCount({
  subscriptions,
  settings,
  forwarding,
}: Pick<SweepServices, 'subscriptions' | 'settings' | 'forwarding'>): Promise<SubscriptionCount | null> {
  const listing = await subscriptions.list().catch(() => undefined);
  if (!listing) return null;
  const counting = listing.filter(({ functionArn }) => !forwarding || functionArn === forwarding.functionArn);
  const count = (wanted: Subscription['state']): number => counting.filter(({ state }) => state === wanted).length;
  if (forwarding) return { confirmed: count('confirmed'), pending: count('pending'), hub: forwarding.hub };
  const destinations = destinationsOf(settings);
  const isPartial = destinations.length > 0 && !destinations.some(getsEverything);
  const confirmed = Math.max(count('confirmed') - Number(isPartial), 0);
  return { confirmed, pending: count('pending'), partialChannels: isPartial || undefined };
}

export async function failingChannels(
  { settings }: Pick<SweepServices, 'settings'>,
  readState: (slot: Slot<ChannelState>) => Promise<ChannelState>,
): Promise<Status['failingChannels']> {
  const failures = async (destination: Destination): Promise<Status['failingChannels']> => {
    const { channel, secret } = destination;
    const { failing, waiting } = await readState(stateOf(destination));
    return failing
      ? [{ channel, secret, since: isoTime(failing.since), why: failing.why, waiting: waiting.length }]
      : [];
  };
  return (await pMap(destinationsOf(settings), failures, { concurrency: S3_CONCURRENCY })).flat();
}

export function suspendedEmails(emails: SweepState['emails']): string[] {
  return emails?.addresses.flatMap(({ address, incidentId }) => (incidentId ? address : [])) ?? [];
}
