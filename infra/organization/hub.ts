import { Duration, Stack } from 'aws-cdk-lib';
import { EventBus } from 'aws-cdk-lib/aws-events';
import { AnyPrincipal, type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { type IFunction, RecursiveLoop } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { EVENT_SOURCE, HUB_BUS, OVERVIEW_FUNCTION } from '../../core/hub-names.js';
import { WRITER_PATH } from '../../core/own-roles.js';
import type { Organization } from '../../core/policy/organization.js';
import { hubSettings } from '../../core/policy/shares.js';
import { BATCH_SIZE } from '../../functions/ports.js';
import { CONSTRUCT_ID } from '../install.js';
import { hubAlarmTexts } from '../resources/alarm-texts.js';
import { addAlarms } from '../resources/alarms.js';
import { type BucketLayout, createBucket } from '../resources/buckets.js';
import { addChannels } from '../resources/channels.js';
import type { CodeSource } from '../resources/function-code.js';
import { createRole, functionFactory } from '../resources/function-factory.js';
import { addOutputs } from '../resources/outputs.js';
import type { StackParts } from '../resources/parts.js';
import { allow, objectsIn, RECEIVING } from '../resources/permissions.js';
import { createQueue } from '../resources/queues.js';
import { addEmails, admitAlarms, createTopic } from '../resources/topic.js';
import { addRule, addSweepRules, admit } from '../resources/triggers.js';
import { refuseOtherWriters } from '../resources/writers.js';
import type { OrganizationSettings } from './settings.js';

const STATE: BucketLayout = { id: 'State', history: ['owners', 'incidents', 'notices'] };

interface Hub {
  topic: ITopic;
  bucket: IBucket;
  overview: IFunction;
}

/** Where the members' alerts arrive. It has no right in any member. */
export function addHub(stack: Stack, settings: OrganizationSettings, code: CodeSource): Hub {
  stack.templateOptions.description = "sg-guardrail: the hub, which tells of the whole organization's alerts";
  const scope = new Construct(stack, CONSTRUCT_ID);
  const bucket = createBucket(scope, STATE, settings);
  const topic = createTopic(scope, undefined);
  admitAlarms(scope, topic);
  addEmails(scope, topic, settings.email);
  const deadLetters = createQueue(scope, 'DeadLetters', undefined);
  // An alert is worth having however late it comes. This many attempts take four days.
  const queue = createQueue(scope, 'Queue', undefined, {
    visibilityTimeout: Duration.minutes(6),
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: 1000 },
  });
  const parts = { settings: hubSettings(settings), code, key: undefined, bucket, topic, queue, deadLetters };
  const create = functionFactory(scope, parts);

  const role = createRole(scope, 'hub', WRITER_PATH);
  permitHub(role, parts);
  const hub = create('hub', role, {
    description: "sg-guardrail: passes on the members' alerts, and notices an install that is silent or missing",
    timeout: Duration.minutes(1),
    // It queues its own reminders.
    recursiveLoop: RecursiveLoop.ALLOW,
  });
  hub.addEventSourceMapping('Queue', {
    eventSourceArn: queue.queueArn,
    batchSize: BATCH_SIZE,
    reportBatchItemFailures: true,
  });

  const overviewRole = createRole(scope, 'overview');
  permitOverview(overviewRole, parts);
  const overview = create('overview', overviewRole, {
    description: 'sg-guardrail: the status of every install',
    functionName: OVERVIEW_FUNCTION,
    timeout: Duration.minutes(2),
  });

  const channels = addChannels(scope, parts, { create });
  refuseOtherWriters(parts, [role], true, channels ? [channels.role] : []);
  const eventBus = createBus(scope, settings.organization);
  const members = addRule(scope, 'Members', [queue.queueArn], deadLetters, {
    description: "sg-guardrail: the members' alerts, alarms and heartbeats",
    // By name, because moto cannot resolve a reference to a bus.
    eventBus: EventBus.fromEventBusName(eventBus, 'ByName', HUB_BUS),
    eventPattern: { source: [EVENT_SOURCE] },
  });
  members.node.addDependency(eventBus);
  const sweepRules = addSweepRules(scope, parts, hub);
  admit(queue, [members]);
  admit(deadLetters, [members, ...sweepRules]);
  addAlarms(scope, parts, { texts: hubAlarmTexts(stack), sweepRules, channelDeadLetters: channels?.deadLetters });

  addOutputs(scope, {
    OverviewFunctionName: overview.functionName,
    AlertTopicArn: topic.topicArn,
    HubBucketName: bucket.bucketName,
    EventBusArn: eventBus.eventBusArn,
  });
  return { topic, bucket, overview };
}

function createBus(scope: Construct, { id }: Organization): EventBus {
  const bus = new EventBus(scope, 'Bus', { eventBusName: HUB_BUS });
  bus.addToResourcePolicy(
    new PolicyStatement({
      sid: 'Members',
      principals: [new AnyPrincipal()],
      actions: ['events:PutEvents'],
      resources: [bus.eventBusArn],
      conditions: {
        StringEquals: { 'aws:PrincipalOrgID': id },
        ArnLike: { 'aws:PrincipalArn': `arn:${Stack.of(scope).partition}:iam::*:role${WRITER_PATH}*` },
      },
    }),
  );
  return bus;
}

function permitHub(role: IRole, { bucket, queue, deadLetters, topic }: StackParts): void {
  // Without ListBucket, S3 answers 403 for a key that does not exist.
  allow(role, ['s3:ListBucket'], [bucket.bucketArn]);
  allow(
    role,
    ['s3:GetObject', 's3:PutObject'],
    objectsIn(bucket, 'installs', 'owners', 'incidents', 'state', 'notices'),
  );
  allow(role, ['s3:DeleteObject'], objectsIn(bucket, 'installs', 'notices'));
  allow(role, RECEIVING, [queue.queueArn]);
  allow(role, ['sqs:SendMessage'], [queue.queueArn, deadLetters.queueArn]);
  allow(role, ['sns:Publish', 'sns:ListSubscriptionsByTopic'], [topic.topicArn]);
  const reads = ['DescribeOrganization', 'ListAccountsForParent', 'ListOrganizationalUnitsForParent'];
  allow(
    role,
    reads.map((action) => `organizations:${action}`),
    ['*'],
  );
}

function permitOverview(role: IRole, { bucket, topic, deadLetters }: StackParts): void {
  allow(role, ['s3:ListBucket'], [bucket.bucketArn]);
  allow(role, ['s3:GetObject'], objectsIn(bucket, 'installs', 'state', 'channels/state'));
  allow(role, ['sns:ListSubscriptionsByTopic'], [topic.topicArn]);
  allow(role, ['sqs:GetQueueAttributes'], [deadLetters.queueArn]);
}
