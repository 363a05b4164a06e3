import { Stack } from 'aws-cdk-lib';
import { type IPrincipal, type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { USE_KEY } from './key.js';
import type { Parts } from './parts.js';

const AUTHORIZE = ['AuthorizeSecurityGroupIngress', 'AuthorizeSecurityGroupEgress'];
const BUCKET_FOLDERS = ['groups', 'snapshots', 'incidents', 'state', 'notices'];
export const RECEIVING = [
  'sqs:ReceiveMessage',
  'sqs:DeleteMessage',
  'sqs:ChangeMessageVisibility',
  'sqs:GetQueueAttributes',
];

export function permitGuard(role: IRole, parts: Parts): void {
  permitWatching(role, parts);
  allow(role, RECEIVING, [parts.queue.queueArn]);
  allow(role, ['sqs:SendMessage'], [parts.deadLetters.queueArn]);
  if (parts.settings.mode === 'restore') permitRuleChanges(role);
}

export function permitSweep(role: IRole, parts: Parts): void {
  permitWatching(role, parts);
  allow(role, ['s3:DeleteObject'], objectsIn(parts.bucket, 'groups', 'notices'));
  permitHealthChecks(role, parts);
}

/** In alert mode too: restoring by hand is what an alert asks for. */
export function permitControl(role: IRole, parts: Parts): void {
  permitSweep(role, parts);
  allow(role, ['s3:GetObject'], [parts.bucket.arnForObjects('ledger/*')]);
  permitRuleChanges(role);
}

export function permitReader(role: IRole, parts: Parts): void {
  const { bucket, key } = parts;
  permitLooking(role, parts);
  permitHealthChecks(role, parts);
  allow(role, ['s3:GetObject'], objectsIn(bucket, 'groups', 'snapshots', 'state', 'ledger', 'channels/state'));
  if (key) allow(role, ['kms:Decrypt'], [key.keyArn]);
}

export function allow(
  role: IPrincipal,
  actions: string[],
  resources: string[],
  conditions?: Record<string, unknown>,
): void {
  role.addToPrincipalPolicy(new PolicyStatement({ actions, resources, conditions }));
}

export function objectsIn(bucket: IBucket, ...folders: string[]): string[] {
  return folders.map((folder) => bucket.arnForObjects(`${folder}/*`));
}

function permitLooking(role: IRole, { bucket }: Parts): void {
  const reads = ['SecurityGroups', 'SecurityGroupRules', 'NetworkInterfaces', 'Vpcs'].map(
    (what) => `ec2:Describe${what}`,
  );
  allow(role, reads, ['*']);
  // A list may belong to AWS, or be shared by another account.
  const { partition, region } = Stack.of(role);
  allow(role, ['ec2:GetManagedPrefixListEntries'], [`arn:${partition}:ec2:${region}:*:prefix-list/*`]);
  // Without ListBucket, S3 answers 403 for a key that does not exist.
  allow(role, ['s3:ListBucket'], [bucket.bucketArn]);
}

function permitHealthChecks(role: IRole, parts: Parts): void {
  allow(role, ['sns:ListSubscriptionsByTopic'], [parts.topic.topicArn]);
  allow(role, ['cloudtrail:DescribeTrails'], ['*']);
  // An organization's trail belongs to another account, and a trail for all regions may have its home in another.
  const trails = `arn:${Stack.of(role).partition}:cloudtrail:*:*:trail/*`;
  allow(role, ['cloudtrail:GetTrailStatus', 'cloudtrail:GetEventSelectors'], [trails]);
}

function permitWatching(role: IRole, parts: Parts): void {
  const { bucket, queue, ledgerQueue, topic, key } = parts;
  permitLooking(role, parts);
  allow(role, ['s3:GetObject', 's3:PutObject'], objectsIn(bucket, ...BUCKET_FOLDERS));
  allow(role, ['sqs:SendMessage'], [queue.queueArn, ledgerQueue.queueArn]);
  topic.grantPublish(role);
  if (key) allow(role, USE_KEY, [key.keyArn]);
}

function permitRuleChanges(role: IRole): void {
  const all = (resource: string): string => Stack.of(role).formatArn({ service: 'ec2', resource, resourceName: '*' });
  const authorize = AUTHORIZE.map((action) => `ec2:${action}`);
  allow(role, authorize, [all('security-group'), all('security-group-rule')]);
  const edits = ['Ingress', 'Egress'].flatMap((direction) => [
    `ec2:RevokeSecurityGroup${direction}`,
    `ec2:UpdateSecurityGroupRuleDescriptions${direction}`,
  ]);
  allow(role, edits, [all('security-group')]);
  allow(role, ['ec2:CreateTags'], [all('security-group-rule')], { StringEquals: { 'ec2:CreateAction': AUTHORIZE } });
}
