import { CfnStackSet, type Stack } from 'aws-cdk-lib';
import { INSTALL_NAME } from '../../core/hub-names.js';
import type { Organization, Unit } from '../../core/policy/organization.js';
import { codeBucketName } from '../code-names.js';

export const ROLLOUT_NAME = `${INSTALL_NAME}Rollout`;
export const HUB_ACCOUNT_PARAMETER = 'HubAccount';

/** By default StackSets take one account and one region at a time, and stop at the first that fails. */
const PREFERENCES: CfnStackSet.OperationPreferencesProperty = {
  regionConcurrencyType: 'PARALLEL',
  concurrencyMode: 'SOFT_FAILURE_TOLERANCE',
  maxConcurrentCount: 20,
  // Not a percentage, which is rounded down to none in a small unit. The hub alerts on an account without an install.
  failureToleranceCount: 5,
};

/** One StackSet for each unit, because automatic deployment ignores parameter overrides. */
export function addRollout(stack: Stack, organization: Organization, templateKeyOf: (unit: Unit) => string): void {
  stack.templateOptions.description =
    "sg-guardrail: an install in every account and region of the organization's units";
  const { units, regions, excludeAccounts, delegatedAdmin } = organization;
  const bucketUrl = `https://${codeBucketName(stack.account, stack.region)}.s3.${stack.region}.${stack.urlSuffix}`;
  const exclusion = excludeAccounts.length > 0 && {
    accountFilterType: 'DIFFERENCE',
    accounts: [...new Set(excludeAccounts)],
  };
  for (const unit of units) {
    new CfnStackSet(stack, unit.id, {
      stackSetName: `${INSTALL_NAME}-${unit.id}`,
      description: `sg-guardrail in the accounts of ${unit.id}`,
      permissionModel: 'SERVICE_MANAGED',
      callAs: delegatedAdmin ? 'DELEGATED_ADMIN' : 'SELF',
      autoDeployment: { enabled: true, retainStacksOnAccountRemoval: false },
      // An update then waits for an automatic deployment that is under way, and does not fail.
      managedExecution: { Active: true },
      operationPreferences: PREFERENCES,
      capabilities: ['CAPABILITY_NAMED_IAM'],
      templateUrl: `${bucketUrl}/${templateKeyOf(unit)}`,
      parameters: [{ parameterKey: HUB_ACCOUNT_PARAMETER, parameterValue: stack.account }],
      stackInstancesGroup: [{ regions, deploymentTargets: { organizationalUnitIds: [unit.id], ...exclusion } }],
    });
  }
}
