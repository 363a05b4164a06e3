import { isId } from '../../core/alerts/commands.js';
import { emailBody } from '../../core/alerts/email.js';
import { shortened, shortLine } from '../../core/alerts/plain-text.js';
import type { Parcel } from '../../core/channels/parcel.js';
import { BadSecret, type Channel } from './channel.js';
import { post } from './webhook.js';
import { fieldsIn, webhookUrl } from './webhook-url.js';

const EVENTS_API = 'https://events.pagerduty.com/v2/enqueue';
const SUMMARY_LENGTH = 1024;
/** Of the event's 512 kB. A UTF-16 unit takes three bytes at most. */
const DETAILS_LENGTH = 150_000;

export const pagerDuty: Channel = {
  atOnce: 1,
  async send([parcel], secret, timeout) {
    const { routingKey, url } = pagerDutyAddress(secret);
    const body = { routing_key: routingKey, dedup_key: parcel.key, ...eventOf(parcel) };
    const codeIn = (text: string): unknown => (text.startsWith('{') ? JSON.parse(text).message : text);
    return post({ url, body, secret, timeout, codeIn });
  },
};

/** The secret is the routing key, or JSON with `routingKey` and perhaps `url`. */
export function pagerDutyAddress(secret: string): { routingKey: string; url: URL } {
  const fields = [...(fieldsIn(secret) ?? [['routingKey', secret.trim()] as const])];
  const field = (name: RegExp): string | undefined => fields.find(([key]) => name.test(key))?.[1];
  const routingKey = field(/^routing_?key$/i);
  if (routingKey === undefined) throw new BadSecret('is JSON without a routingKey');
  if (!/^[\w-]{32}$/.test(routingKey)) {
    throw new BadSecret('holds no routing key. That is the 32 characters of an Events API v2 integration key');
  }
  return { routingKey, url: webhookUrl(field(/^url$/i) ?? EVENTS_API) };
}

function eventOf({ state, outline, alert }: Parcel): object {
  if (state === 'closed') return { event_action: 'resolve' };
  const { headline, place, about } = outline;
  return {
    event_action: 'trigger',
    client: 'sg-guardrail',
    payload: {
      summary: shortened(`${headline}. ${place}`, SUMMARY_LENGTH),
      source: shortLine(alert ? `${alert.account}/${alert.region}` : 'sg-guardrail', 255),
      severity: 'critical',
      component: isId(alert?.groupId) ? alert.groupId : undefined,
      class: alert?.findings[0]?.check,
      // One text, so that its commands can be copied. PagerDuty would show a list as JSON.
      custom_details: { details: shortened(emailBody(outline), DETAILS_LENGTH) },
    },
    links: about?.link ? [{ href: about.link, text: 'Open in the console' }] : [],
  };
}
