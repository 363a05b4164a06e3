import { Stack } from 'aws-cdk-lib';
import { AnyPrincipal, Effect, type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import { WRITER_PATH } from '../../core/own-roles.js';
import type { Settings } from '../../core/policy/settings.js';
import type { StackParts } from './parts.js';

/**
 * A forged record or event would have the guardrail add a rule, and a forged alert would mislead whoever is on call.
 * The dead-letter queues stay open: nothing acts on their messages, and a Deny there could lose an event.
 */
export function refuseOtherWriters(
  { settings, bucket, queue, ledgerQueue, topic }: StackParts & { ledgerQueue?: Queue },
  roles: readonly IRole[],
  ownsTopic: boolean,
  bucketOnlyRoles: readonly IRole[],
): void {
  const writers = writersOf(roles, settings);
  for (const each of [queue, ledgerQueue]) if (each) refuseOtherSenders(each, roles, settings);
  if (ownsTopic) topic.addToResourcePolicy(denyAllBut(writers, ['sns:Publish'], topic.topicArn));
  if (settings.existingBucket) return;
  // The path is for later installs. This one's roles are named as well, since an app's aspect may move them elsewhere.
  const { partition, account } = Stack.of(queue);
  const anyInstall = `arn:${partition}:iam::${account}:role${WRITER_PATH}*`;
  bucket.addToResourcePolicy(
    denyAllBut(
      [anyInstall, ...writers, ...bucketOnlyRoles.map(({ roleArn }) => roleArn)],
      ['s3:PutObject', 's3:DeleteObject*'],
      bucket.arnForObjects('*'),
    ),
  );
}

export function refuseOtherSenders(
  queue: Queue,
  roles: readonly IRole[],
  settings: Pick<Settings, 'maintainers'>,
): void {
  queue.addToResourcePolicy(denyAllBut(writersOf(roles, settings), ['sqs:SendMessage'], queue.queueArn));
}

function writersOf(roles: readonly IRole[], { maintainers }: Pick<Settings, 'maintainers'>): string[] {
  return [...roles.map(({ roleArn }) => roleArn), ...maintainers.map(inAnyRegion)];
}

/** A policy compares the whole ARN, and an Identity Center role's path names a region everywhere but in us-east-1. */
export function inAnyRegion(arn: string): string {
  return arn.replace(/:role\/(aws-reserved\/.*)?(?=AWSReservedSSO_)/, ':role/aws-reserved/sso.amazonaws.com/*');
}

/** Names no action that manages the resource, so CloudFormation and an administrator can always change the policy. */
function denyAllBut(writers: string[], actions: string[], resource: string): PolicyStatement {
  return new PolicyStatement({
    sid: 'NobodyElseWrites',
    effect: Effect.DENY,
    principals: [new AnyPrincipal()],
    actions,
    resources: [resource],
    conditions: {
      // Not BoolIfExists: a service that came without this key would be refused, and the guardrail would fall silent.
      Bool: { 'aws:PrincipalIsAWSService': 'false' },
      ArnNotLike: { 'aws:PrincipalArn': writers },
    },
  });
}
