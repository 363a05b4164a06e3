import { changeChecks, undoesWipes } from './policy.js';
import { destinationsOf } from './routes.js';
import type { CheckOptions, GivenSettings, Settings } from './settings.js';

/** Remote administration, databases and file sharing. */
const SENSITIVE_PORTS = [
  ...[22, 23, 2375, 2376, 3389, 5900, 5985, 5986],
  ...[1433, 1521, 2379, 3306, 5432, 5439, 5984, 6379, 9042, 9200, 9300, 11211, 27017],
  ...[20, 21, 135, 137, 138, 139, 445, 873, 2049],
];

const DEFAULT_CHECKS: CheckOptions = {
  'empty-group': { action: 'restore' },
  'failed-replace': { action: 'restore' },
  'failed-swap': { action: 'alert' },
  'rule-removed': { action: 'alert', by: 'others' },
  'lost-rules': { action: 'alert', minRules: 2, minPercent: 30 },
  'duplicate-peer': { action: 'alert' },
  'ipv6-twin': { action: 'alert', when: 'dual-stack', directions: ['ingress'], pairs: {} },
  'ignored-ports': { action: 'alert' },
  'ownership-conflict': { action: 'alert' },
  'open-to-world': { action: 'alert', sensitivePorts: SENSITIVE_PORTS },
  'quarantine-broken': { action: 'alert' },
};

/** Even if they all come at once, they stay under the ten a second at which SNS suspends an e-mail subscription. */
const ALERTS_PER_MINUTE = 8;

export function withDefaults(given: GivenSettings): Settings {
  const email = [...new Set([given.email].flat())];
  const peopleListen = email.length > 0 || destinationsOf(given).length > 0;
  return {
    ...given,
    email,
    dashboard: given.dashboard ?? !given.organization,
    maxAlertsPerMinute: given.maxAlertsPerMinute ?? (peopleListen ? ALERTS_PER_MINUTE : 0),
    checks: changeChecks(DEFAULT_CHECKS, given.checks),
    undoesWipes: undoesWipes(given.trustedCallers, given.checks, false),
  };
}
