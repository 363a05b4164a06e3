import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { FORWARD_FUNCTION } from '../../core/hub-names.js';
import { destinationName } from '../../core/policy/routes.js';
import type { Status } from '../../functions/control/answers.js';
import type { SubscriptionCount } from '../../functions/ports.js';
import type { Colours } from '../terminal.js';
import { row } from './row.js';
import { momentText } from './times.js';

/** Completes "Alerts …". */
export function audienceText(subscriptions: SubscriptionCount | null, { red, yellow }: Colours): string {
  if (!subscriptions) return `${yellow('unknown')}. The topic's subscriptions could not be read.`;
  const { confirmed, pending, partialChannels, hub } = subscriptions;
  if (hub) {
    return confirmed > 0
      ? plainText(`go to the hub in account ${hub.account}, ${hub.region}.`)
      : `${red('DO NOT REACH THE HUB')}. Subscribe the function ${FORWARD_FUNCTION} to this install's topic again.`;
  }
  const waiting = `${counted(pending, 'subscription')} still to be confirmed, by the link in SNS's e-mail.`;
  if (confirmed > 0) return `go to ${counted(confirmed, 'subscription')}.${pending > 0 ? ` ${yellow(waiting)}` : ''}`;
  const which = partialChannels ? 'that no pager, route or Security Hub takes ' : '';
  const advice = 'Set email, slackWebhookSecret or teamsWebhookSecret, and deploy again.';
  return `${which}${red('GO TO NOBODY')}. ${pending > 0 ? waiting : advice}`;
}

type Audience = Pick<Status, 'subscriptions' | 'suspendedEmails' | 'failingChannels'>;

/** Someone gets the alerts, and nobody who should get them goes without. */
export function isHeard({ subscriptions, suspendedEmails, failingChannels }: Audience): boolean {
  return subscriptions?.confirmed !== 0 && suspendedEmails.length + failingChannels.length === 0;
}

export function audienceLines(audience: Audience, now: number, colours: Colours): string[] {
  const fault = (label: string, text: string): string => row(label, colours.red(plainText(text)));
  return [
    row('Alerts', audienceText(audience.subscriptions, colours)),
    ...audience.suspendedEmails.map((address) => fault('Suspended', `SNS no longer delivers to ${address}`)),
    ...audience.failingChannels.map(({ since, why, waiting, ...destination }) =>
      fault(
        'Undelivered',
        `${counted(waiting, 'message')} for ${destinationName(destination)}, failing since ${momentText(since, now)}: ${why}`,
      ),
    ),
  ];
}
