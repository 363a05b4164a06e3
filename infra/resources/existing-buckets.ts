import { Aws, CfnCondition, CfnResource, Fn } from 'aws-cdk-lib';
import { Bucket, type IBucket } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import type { Organization } from '../../core/policy/organization.js';

/**
 * Gives the listed bucket of the stack's account and region, or else `own`, which is created only then. Automatic
 * deployment ignores parameter overrides, so the template itself has to choose.
 */
export function reuseBuckets(scope: Construct, own: IBucket, existing: Organization['existingBuckets']): IBucket {
  if (existing.length === 0) return own;
  const choices = existing.map(({ account, region, bucket }, index) => {
    const isHere = new CfnCondition(scope, `Reuses${index}`, {
      expression: Fn.conditionAnd(Fn.conditionEquals(Aws.ACCOUNT_ID, account), Fn.conditionEquals(Aws.REGION, region)),
    });
    // Each mention of the bucket repeats every condition's name, and a template may have 1 MB.
    isHere.overrideLogicalId(`B${index}`);
    return { isHere, bucket };
  });
  const createsOwn = new CfnCondition(scope, 'CreatesBucket', {
    expression: Fn.conditionNot(Fn.conditionOr(...choices.map(({ isHere }) => isHere))),
  });
  for (const each of own.node.findAll()) if (CfnResource.isCfnResource(each)) each.cfnOptions.condition = createsOwn;

  const names = [...choices, { isHere: createsOwn, bucket: own.bucketName }].map(({ isHere, bucket }) =>
    Fn.conditionIf(isHere.logicalId, bucket, '').toString(),
  );
  return Bucket.fromBucketName(scope, 'ChosenBucket', Fn.join('', names));
}
