import { RemovalPolicy, type Stack } from 'aws-cdk-lib';
import { AnyPrincipal, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Bucket, type BucketProps } from 'aws-cdk-lib/aws-s3';
import { codeBucketName } from '../code-names.js';
import { PRIVATE_BUCKET } from './buckets.js';
import { addOutputs } from './outputs.js';

/** Nothing in it expires: a stack that rolls back fetches its earlier code again. */
export function addCodeBucket(stack: Stack, organizationId: string | undefined, props?: BucketProps): Bucket {
  stack.templateOptions.description = "sg-guardrail: the functions' code for this region";
  const bucket = new Bucket(stack, 'Code', {
    ...PRIVATE_BUCKET,
    bucketName: codeBucketName(stack.account, stack.region),
    // Its name is fixed, so a retained one would stop a reinstall.
    removalPolicy: RemovalPolicy.DESTROY,
    ...props,
  });
  if (organizationId) {
    bucket.addToResourcePolicy(
      new PolicyStatement({
        sid: 'MembersRead',
        principals: [new AnyPrincipal()],
        actions: ['s3:GetObject'],
        resources: [bucket.arnForObjects('*')],
        conditions: { StringEquals: { 'aws:PrincipalOrgID': organizationId } },
      }),
    );
  }
  addOutputs(stack, { CodeBucketName: bucket.bucketName });
  return bucket;
}
