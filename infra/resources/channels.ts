import { ArnFormat, Duration, Stack } from 'aws-cdk-lib';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { type Function as Lambda, RecursiveLoop } from 'aws-cdk-lib/aws-lambda';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { WRITER_PATH } from '../../core/own-roles.js';
import { type ChannelId, type Destination, destinationsOf, partName } from '../../core/policy/routes.js';
import { type ChannelVariable, deadLettersVariable } from '../../functions/aws/deployment.js';
import { type CreateFunction, createRole } from './function-factory.js';
import { USE_KEY } from './key.js';
import type { StackParts } from './parts.js';
import { allow, RECEIVING } from './permissions.js';
import { createQueue } from './queues.js';
import { subscribeFunction } from './topic.js';
import { refuseOtherSenders } from './writers.js';

interface Channels {
  role: IRole;
  deadLetters: Map<ChannelId, Queue>;
}

/** The one function for all channels, with its queue of retries. An install without a channel gets none of it. */
export function addChannels(
  scope: Construct,
  parts: StackParts,
  { create, control }: { create: CreateFunction; control?: Lambda },
): Channels | undefined {
  const { settings, topic, key, bucket, deadLetters } = parts;
  const destinations = destinationsOf(settings);
  if (destinations.length === 0) return undefined;
  // A queue and an alarm for each, so that the alarm names the channel, and one that is down hides no other.
  const kept = new Map(
    [...new Set(destinations.map(({ channel }) => channel))].map((channel) => [
      channel,
      createQueue(scope, partName(channel, 'DeadLetters'), key),
    ]),
  );

  const queue = createQueue(scope, 'ChannelsQueue', key, {
    visibilityTimeout: Duration.minutes(2),
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: 60 },
  });
  const role = createRole(scope, 'channels', WRITER_PATH);
  permitChannels(role, parts, destinations);
  const queueArns = [queue, ...kept.values()].map(({ queueArn }) => queueArn);
  allow(role, ['sqs:SendMessage'], queueArns);
  allow(role, RECEIVING, [queue.queueArn]);
  refuseOtherSenders(queue, [role], settings);

  const channels = create('channels', role, {
    description: 'sg-guardrail: delivers alerts and alarms to Slack, Teams, PagerDuty and Security Hub',
    memorySize: 512,
    timeout: Duration.minutes(1),
    deadLetterQueue: deadLetters,
    // While a channel is down, each reminder sends the next.
    recursiveLoop: RecursiveLoop.ALLOW,
  });
  channels.addEnvironment('CHANNELS_QUEUE_URL' satisfies ChannelVariable, queue.queueUrl);
  for (const [channel, { queueUrl }] of kept) channels.addEnvironment(deadLettersVariable(channel), queueUrl);
  channels.addEventSourceMapping('Queue', { eventSourceArn: queue.queueArn, batchSize: 1 });

  subscribeFunction(scope, topic, channels, deadLetters);

  if (control) {
    control.addEnvironment('CHANNELS_FUNCTION_NAME' satisfies ChannelVariable, channels.functionName);
    allow(control.grantPrincipal, ['lambda:InvokeFunction'], [channels.functionArn]);
    allow(control.grantPrincipal, ['s3:GetObject'], [bucket.arnForObjects('channels/state/*')]);
  }
  return { role, deadLetters: kept };
}

/** It talks to the internet, so it can neither read nor write what the guard restores from. */
function permitChannels(role: IRole, { bucket, key }: StackParts, destinations: readonly Destination[]): void {
  const stack = Stack.of(role);
  // Without ListBucket, S3 answers 403 for a key that does not exist.
  allow(role, ['s3:ListBucket'], [bucket.bucketArn]);
  allow(role, ['s3:GetObject', 's3:PutObject'], [bucket.arnForObjects('channels/*')]);
  if (key) allow(role, USE_KEY, [key.keyArn]);
  for (const { secret } of destinations) {
    if (secret) {
      // Secrets Manager adds six random characters to the name.
      const name = { resourceName: `${secret}-??????`, arnFormat: ArnFormat.COLON_RESOURCE_NAME };
      allow(
        role,
        ['secretsmanager:GetSecretValue'],
        [stack.formatArn({ service: 'secretsmanager', resource: 'secret', ...name })],
      );
    } else {
      const arns = [`product/${stack.account}/default`, 'hub/default'].map((resource) =>
        stack.formatArn({ service: 'securityhub', resource }),
      );
      allow(role, ['securityhub:BatchImportFindings'], arns);
    }
  }
}
