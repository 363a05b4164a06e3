import { hash } from '../rules/fingerprint.js';
import type { GroupInfo } from '../rules/group.js';
import { matches, type Where } from './match.js';
import type { GivenSettings, Route } from './settings.js';
import { type Severity, worstOf } from './severity.js';

// Where alerts go, besides the topic.

/**
 * A `chat` is sent every message. A `pager` and a list of `findings` show what is open now, so they are only sent what
 * is still true.
 */
export const CHANNELS = {
  slack: { name: 'Slack', shows: 'chat', setting: 'slackWebhookSecret' },
  teams: { name: 'Teams', shows: 'chat', setting: 'teamsWebhookSecret' },
  pagerduty: { name: 'PagerDuty', shows: 'pager', setting: 'pagerDutySecret' },
  'security-hub': { name: 'Security Hub', shows: 'findings', setting: undefined },
} as const;
export type ChannelId = keyof typeof CHANNELS;

/** One webhook, one routing key, or Security Hub. Several routes that name the same secret share it. */
export interface Destination {
  /** Of its stored state. Outside `routes` it stays the same when a mistyped name is corrected. */
  id: string;
  channel: ChannelId;
  /** The secret's name. */
  secret?: string;
  /** A setting outside `routes` names it, so it gets everything. */
  isForAll: boolean;
  /** By their position in the settings. */
  routes: Map<number, Route>;
}

type ChannelSettings = Pick<GivenSettings, 'routes' | 'securityHub' | Exclude<keyof Route, 'match' | 'minSeverity'>>;

export function destinationsOf(settings: ChannelSettings): Destination[] {
  return (Object.keys(CHANNELS) as ChannelId[]).flatMap((channel): Destination[] => {
    const { setting } = CHANNELS[channel];
    if (!setting) return settings.securityHub ? [{ id: channel, channel, isForAll: true, routes: new Map() }] : [];
    const secrets = new Set([settings, ...settings.routes].flatMap((each) => each[setting] ?? []));
    return [...secrets].map((secret) => ({
      id: settings[setting] === secret ? channel : `${channel}-${hash(secret)}`,
      channel,
      secret,
      isForAll: settings[setting] === secret,
      routes: new Map([...settings.routes.entries()].filter(([, route]) => route[setting] === secret)),
    }));
  });
}

/** What a route goes by. A message about the guardrail as a whole has no group. */
export interface Routable {
  severity: Severity;
  group?: GroupInfo;
  where?: Where;
}

export function isRouted({ match, minSeverity = 'info' }: Route, { severity, group, where }: Routable): boolean {
  return worstOf([severity, minSeverity]) === severity && (!match || matches(match, group, where));
}

export function wants({ isForAll, routes }: Destination, message: Routable): boolean {
  return isForAll || [...routes.values()].some((route) => isRouted(route, message));
}

/** A pager gets only what is critical, a route only its groups, and Security Hub only what stays open. */
export function getsEverything(destination: Destination): boolean {
  return CHANNELS[destination.channel].shows === 'chat' && wants(destination, { severity: 'info' });
}

/** `Slack (ops/slack)` */
export function destinationName({ channel, secret }: Pick<Destination, 'channel' | 'secret'>): string {
  return CHANNELS[channel].name + (secret ? ` (${secret})` : '');
}

/** `PagerDutyDeliveryAlarm`: the name of one of a channel's own parts of the stack. */
export function partName(channel: ChannelId, part: 'DeliveryAlarm' | 'DeadLetters'): string {
  return CHANNELS[channel].name.replace(' ', '') + part;
}
