import { counted } from '../../core/counted.js';
import type { SubscriptionCount } from '../../functions/ports.js';
import type { Colours } from '../terminal.js';

/** Completes "Alerts …". */
export function audienceText(subscriptions: SubscriptionCount | null, { red, yellow }: Colours): string {
  if (!subscriptions) return `${yellow('unknown')}. The topic's subscriptions could not be read.`;
  const { confirmed, pending, partialChannels } = subscriptions;
  const waiting = `${counted(pending, 'subscription')} still to be confirmed, by the link in SNS's e-mail.`;
  if (confirmed > 0) return `go to ${counted(confirmed, 'subscription')}.${pending > 0 ? ` ${yellow(waiting)}` : ''}`;
  const which = partialChannels ? 'that no pager, route or Security Hub takes ' : '';
  const advice = 'Set email, slackWebhookSecret or teamsWebhookSecret, and deploy again.';
  return `${which}${red('GO TO NOBODY')}. ${pending > 0 ? waiting : advice}`;
}
