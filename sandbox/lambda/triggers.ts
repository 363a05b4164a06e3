import type { SNSEvent, SQSBatchResponse } from 'aws-lambda';
import type { Clock } from '../clock.js';
import { placeOf } from '../identity.js';
import type { Message, Queue } from '../services/queue.js';
import type { Notification } from '../services/sns.js';
import { attributesOf, md5 } from '../services/sqs.js';
import type { LambdaFunction } from './invocation.js';
import type { Lambda } from './lambda.js';
import type { Result } from './thread.js';

interface Mapping {
  queue: Queue;
  target: LambdaFunction;
  batchSize: number;
  /** How long the first message waits for others. */
  windowSeconds: number;
  reportsFailures: boolean;
}

/** A throw, or a reported id that is not in the batch, fails the whole batch. */
function succeeded(batch: Message[], result: Result, reportsFailures: boolean): Message[] {
  if (result.error) return [];
  const answer: Partial<SQSBatchResponse> | null = reportsFailures ? JSON.parse(result.payload) : null;
  const failed = answer?.batchItemFailures?.map(({ itemIdentifier }) => itemIdentifier) ?? [];
  if (failed.some((failedId) => !batch.some(({ id }) => id === failedId))) return [];
  return batch.filter(({ id }) => !failed.includes(id));
}

/** An event source mapping. */
export function feedFromQueue(
  { queue, target, batchSize, windowSeconds, reportsFailures }: Mapping,
  lambda: Lambda,
  clock: Clock,
): void {
  let scheduled = false;
  const poll = (): void => {
    scheduled = false;
    while (lambda.running.filter((one) => one.lambda === target && one.busy).length < lambda.concurrency) {
      const batch = queue.receive(batchSize);
      if (batch.length === 0) return;
      const Records = batch.map((message) => ({
        messageId: message.id,
        receiptHandle: message.receiptHandle,
        body: message.body,
        attributes: attributesOf(message),
        messageAttributes: {},
        md5OfBody: md5(message.body),
        eventSource: 'aws:sqs',
        eventSourceARN: queue.arn,
        awsRegion: placeOf(queue.arn).region,
      }));
      void lambda.invoke(target, JSON.stringify({ Records }), (result) => {
        for (const { receiptHandle } of succeeded(batch, result, reportsFailures)) queue.delete(receiptHandle);
      });
    }
  };
  queue.onVisible = () => {
    if (!scheduled) clock.after(windowSeconds, poll);
    scheduled = true;
  };
  lambda.changes.on('lull', () => {
    if (queue.messages.some(({ state }) => state === 'visible')) queue.onVisible();
  });
}

export function snsEvent({ id, topicArn, at, subject, attributes, bodyFor }: Notification): SNSEvent {
  const typed = Object.entries(attributes).map(([name, Value]) => [name, { Type: 'String', Value }]);
  const Sns = {
    Type: 'Notification',
    MessageId: id,
    TopicArn: topicArn,
    Subject: subject,
    Message: bodyFor('lambda'),
    Timestamp: new Date(at).toISOString(),
    MessageAttributes: Object.fromEntries(typed),
    SignatureVersion: '1',
    Signature: '',
    SigningCertUrl: '',
    UnsubscribeUrl: '',
  };
  return {
    Records: [{ EventSource: 'aws:sns', EventVersion: '1.0', EventSubscriptionArn: `${topicArn}:lambda`, Sns }],
  };
}
