import type { Alert } from '../alerts/alert.js';
import type { SweepState } from '../model/sweep-state.js';
import { destinationsOf, getsEverything } from '../policy/routes.js';
import { blankAlert } from './blank-alert.js';
import type { Context } from './context.js';

// SNS suspends an e-mail subscription that gets too many messages, and tells nobody.

export interface Subscription {
  state: 'confirmed' | 'pending' | 'deleted';
  /** The address, if it is one for e-mail. */
  email?: string;
}

type Emails = SweepState['emails'];

/** An address that someone subscribed by hand may leave again. One in the settings is meant to get alerts. */
export function emailNotices(
  before: Emails,
  topicArn: string,
  subscriptions: readonly Subscription[],
  context: Context,
): { alerts: Alert[]; emails: Emails } {
  const listed = (wanted: Subscription['state']): Set<string> =>
    new Set(subscriptions.flatMap(({ state, email }) => (email && state === wanted ? email : [])));
  const [confirmed, pending] = [listed('confirmed'), listed('pending')];
  // After a reinstall, every address is new to the topic, and waits for its first confirmation.
  const isSameTopic = before?.topicArn === topicArn;
  // Only a page can tell anyone then.
  const isUnheard = confirmed.size === 0 && !destinationsOf(context.settings).some(getsEverything);
  const alerts: Alert[] = [];
  const addresses: NonNullable<Emails>['addresses'] = [...confirmed].map((address) => ({ address }));

  for (const { address, incidentId } of before?.addresses ?? []) {
    const isWanted = pending.has(address) || context.settings.email.includes(address);
    if (isSameTopic && isWanted && !confirmed.has(address)) {
      const notes = [
        `SNS no longer delivers alerts to ${address}.`,
        'The address was confirmed. SNS suspends one that gets more than ten messages a second, and anyone who gets an alert can unsubscribe it.',
      ];
      const alert: Alert = {
        ...blankAlert(context, 'alerted', address),
        state: 'open',
        severity: isUnheard ? 'critical' : 'warning',
        suspendedEmail: address,
        notes,
      };
      if (!incidentId) alerts.push(alert);
      addresses.push({ address, incidentId: incidentId ?? alert.incidentId });
    } else if (incidentId) {
      const [ending, note] = confirmed.has(address)
        ? (['fixed', `${address} gets alerts again.`] as const)
        : (['deleted', `The suspended subscription of ${address} is gone.`] as const);
      alerts.push({ ...blankAlert(context, 'resolved', address), incidentId, ending, notes: [note] });
    }
  }
  return { alerts, emails: addresses.length > 0 ? { topicArn, addresses } : undefined };
}
