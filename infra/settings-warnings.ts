import { destinationsOf, getsEverything } from '../core/policy/routes.js';
import type { Settings } from '../core/policy/settings.js';
import { DAY } from '../core/time.js';

/** Valid settings that are probably not what their author wants. The id lets a CDK app acknowledge the warning. */
export function settingsWarnings(settings: Settings, hasOwnTopic: boolean, now: number): Map<string, string> {
  const warnings = new Map<string, string>();
  if (!hasOwnTopic && settings.email.length === 0 && !destinationsOf(settings).some(getsEverything)) {
    warnings.set(
      'noDestination',
      `${destinationsOf(settings).length > 0 ? 'Some alerts' : 'Alerts'} have no destination. Set email, slackWebhookSecret or teamsWebhookSecret, or subscribe to the topic.`,
    );
  }
  for (const [index, { until }] of settings.overrides.entries()) {
    if (until === undefined || now < Date.parse(until) + DAY) continue;
    warnings.set(`expiredOverride${index}`, `overrides[${index}] ended on ${until}. Remove it, or change its until.`);
  }
  if (settings.trustedCallers.some((pattern) => /^(arn:)?(aws:)?(iam:)?[*:]+$/i.test(pattern))) {
    warnings.set('everyoneTrusted', 'trustedCallers matches every caller, so nothing will ever be restored.');
  }
  if (settings.maintainers.some((pattern) => /:(role|user)\/[*/]+$/.test(pattern))) {
    warnings.set('everyoneMaintains', 'maintainers matches every role or user, so any of them can forge a record.');
  }
  if (settings.probationSeconds <= Math.max(settings.settleSeconds, settings.deploySettleSeconds)) {
    warnings.set(
      'shortProbation',
      'probationSeconds should be longer than settleSeconds and deploySettleSeconds, or it is too late to restore a rule by the time its group has settled.',
    );
  }
  return warnings;
}
