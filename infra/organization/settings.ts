import type { Organization } from '../../core/policy/organization.js';
import type { Settings } from '../../core/policy/settings.js';
import { PROPS, SettingsError } from '../parse-settings.js';
import { regionProblems } from '../regions.js';

export type OrganizationSettings = Settings & { organization: Organization };

/** Checks what the schema cannot know. Throws `SettingsError`. */
export function checkOrganization(
  settings: Settings,
  { hubAccount, source = PROPS }: { hubAccount?: string; source?: string },
): OrganizationSettings {
  const { organization } = settings;
  if (!organization) {
    throw new SettingsError(source, [
      'organization is missing. For one account and region, use SecurityGroupGuardrail.',
    ]);
  }
  const problems = [
    ...regionProblems(organization),
    ...operatorProblems(organization, hubAccount),
    ...bucketProblems(organization, settings.existingBucket),
  ];
  if (problems.length > 0) throw new SettingsError(source, problems);
  return { ...settings, organization };
}

/** Members trust only the hub's account, so a role of another would be refused when it is needed. */
function operatorProblems({ operators }: Organization, hubAccount: string | undefined): string[] {
  const accounts = operators.map((arn) => arn.split(':')[4]);
  const expected = hubAccount ?? accounts[0];
  const whose = hubAccount ? 'the hub is in' : 'operators[0] of';
  return accounts.flatMap((account, index) =>
    account === expected
      ? []
      : `organization.operators[${index}] is a role of account ${account}, and ${whose} ${expected}. Only roles of the hub's account may act in members.`,
  );
}

/** Otherwise the deploy would succeed, and only then would one of the two find the other's state in its bucket. */
function bucketProblems({ existingBuckets }: Organization, hubBucket: string | undefined): string[] {
  return existingBuckets.flatMap(({ bucket }, index) => {
    const first = existingBuckets.findIndex((each) => each.bucket === bucket);
    if (first === index && bucket !== hubBucket) return [];
    const owner = bucket === hubBucket ? 'the hub, by existingBucket' : `organization.existingBuckets[${first}]`;
    return `organization.existingBuckets[${index}].bucket is also that of ${owner}. A bucket serves one install or the hub, so remove one of the two.`;
  });
}
