import type { Unit } from './organization.js';
import type { Settings } from './settings.js';

// An organization has one settings file. The members watch by it, and the hub tells by it.

/** A member keeps what its routes match, because its digests give only the tags that a route looks at. */
export function memberSettings(settings: Settings, unit: Unit): Settings {
  return {
    ...settings,
    organization: undefined,
    mode: unit.mode ?? settings.mode,
    email: [],
    slackWebhookSecret: undefined,
    teamsWebhookSecret: undefined,
    pagerDutySecret: undefined,
    routes: settings.routes.map(({ match, minSeverity }) => ({ match, minSeverity })),
    // The hub folds storms, across accounts.
    maxAlertsPerMinute: 0,
    dashboard: false,
    existingBucket: undefined,
  };
}

/** Security Hub takes a finding only from the account that it is about. */
export function hubSettings(settings: Settings): Settings {
  return { ...settings, securityHub: false };
}
