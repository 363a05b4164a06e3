import { createHash } from 'node:crypto';
import type * as Sdk from '@aws-sdk/client-sqs';
import { AwsError } from '../aws-error.js';
import type { Need } from '../iam.js';
import { arn, type Place } from '../identity.js';
import type { Message, Queue } from './queue.js';
import type { Call, Service } from './service.js';

export function md5(text: string): string {
  return createHash('md5').update(text).digest('hex');
}

export function attributesOf({ receiveCount, sentAt }: Message): Record<string, string> {
  return { ApproximateReceiveCount: String(receiveCount), SentTimestamp: String(sentAt) };
}

export class Sqs implements Service {
  /** By ARN. */
  readonly queues = new Map<string, Queue>();

  constructor(private readonly place: Place) {}

  readonly actions = {
    SendMessage: ({ QueueUrl, MessageBody = '', DelaySeconds }: Sdk.SendMessageRequest): object => ({
      MessageId: this.queue(this.#arnOf(QueueUrl)).send(MessageBody, DelaySeconds).id,
      MD5OfMessageBody: md5(MessageBody),
    }),

    ReceiveMessage: ({ QueueUrl, MaxNumberOfMessages = 1, VisibilityTimeout }: Sdk.ReceiveMessageRequest): object => ({
      Messages: this.queue(this.#arnOf(QueueUrl))
        .receive(MaxNumberOfMessages, VisibilityTimeout)
        .map((message) => ({
          MessageId: message.id,
          ReceiptHandle: message.receiptHandle,
          Body: message.body,
          MD5OfBody: md5(message.body),
          Attributes: attributesOf(message),
        })),
    }),

    DeleteMessage: ({ QueueUrl, ReceiptHandle = '' }: Sdk.DeleteMessageRequest): object => {
      this.queue(this.#arnOf(QueueUrl)).delete(ReceiptHandle);
      return {};
    },

    ChangeMessageVisibility: (input: Sdk.ChangeMessageVisibilityRequest): object => {
      this.queue(this.#arnOf(input.QueueUrl)).changeVisibility(
        input.ReceiptHandle ?? '',
        input.VisibilityTimeout ?? -1,
      );
      return {};
    },

    GetQueueAttributes: ({ QueueUrl }: Sdk.GetQueueAttributesRequest): object => {
      const { arn: QueueArn, messages, visibilitySeconds, redrive } = this.queue(this.#arnOf(QueueUrl));
      const count = (state: Message['state']): string => String(messages.filter((one) => one.state === state).length);
      const Attributes = {
        QueueArn,
        ApproximateNumberOfMessages: count('visible'),
        ApproximateNumberOfMessagesNotVisible: count('in-flight'),
        ApproximateNumberOfMessagesDelayed: count('delayed'),
        VisibilityTimeout: String(visibilitySeconds),
        RedrivePolicy:
          redrive && JSON.stringify({ deadLetterTargetArn: redrive.to.arn, maxReceiveCount: redrive.maxReceiveCount }),
      };
      return { Attributes };
    },
  };

  queue(queueArn: string): Queue {
    const queue = this.queues.get(queueArn);
    if (!queue) throw new AwsError('QueueDoesNotExist', 'The specified queue does not exist.');
    return queue;
  }

  needs({ action, input }: Call): Need[] {
    return [{ action: `sqs:${action}`, resource: this.#arnOf(input.QueueUrl) }];
  }

  #arnOf(url: unknown): string {
    return arn('sqs', String(url).split('/').at(-1) ?? '', this.place);
  }
}
