import { destinationsOf, getsEverything } from '../core/policy/routes.js';
import type { Settings } from '../core/policy/settings.js';
import { DAY } from '../core/time.js';
import { isKnownRegion } from './regions.js';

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
  if (settings.maintainers.some(matchesEveryone)) {
    warnings.set('everyoneMaintains', 'maintainers matches every role or user, so any of them can forge a record.');
  }
  if (settings.probationSeconds <= Math.max(settings.settleSeconds, settings.deploySettleSeconds)) {
    warnings.set(
      'shortProbation',
      'probationSeconds should be longer than settleSeconds and deploySettleSeconds, or it is too late to restore a rule by the time its group has settled.',
    );
  }
  return new Map([...warnings, ...organizationWarnings(settings)]);
}

function* organizationWarnings({
  organization,
  createTrail,
  dashboard,
  ...lists
}: Settings): Iterable<[string, string]> {
  if (!organization) return;
  const { regions, excludeAccounts, existingBuckets, operators } = organization;
  for (const [index, region] of regions.entries()) {
    if (isKnownRegion(region)) continue;
    yield [
      `newRegion${index}`,
      `organization.regions[${index}] is ${region}, which this aws-cdk-lib does not know. Check its spelling.`,
    ];
  }
  if (createTrail) {
    yield [
      'manyTrails',
      'createTrail adds a trail in every account and region, and CloudTrail charges for each second copy. Leave it out if the organization has a trail.',
    ];
  }
  if (operators.some(matchesEveryone)) {
    yield [
      'everyoneOperates',
      "organization.operators matches every role of the hub's account, so any that may assume roles can edit every member's groups.",
    ];
  }
  if (dashboard) {
    yield [
      'noDashboard',
      'dashboard has no effect in an organization: neither the hub nor a member has one. Remove it, and use status --org.',
    ];
  }
  for (const [index, { account }] of existingBuckets.entries()) {
    if (!excludeAccounts.includes(account)) continue;
    yield [
      `unusedBucket${index}`,
      `organization.existingBuckets[${index}] is of an excluded account, so nothing will use it.`,
    ];
  }
  for (const list of ['overrides', 'routes'] as const) {
    for (const [index, { match }] of lists[list].entries()) {
      const stray = match?.regions?.find((region) => !regions.includes(region));
      if (stray)
        yield [
          `strayRegion-${list}${index}`,
          `${list}[${index}].match.regions has ${stray}, which is not one of organization.regions.`,
        ];
    }
  }
}

function matchesEveryone(pattern: string): boolean {
  return /:(role|user)\/[*/]+$/.test(pattern);
}
