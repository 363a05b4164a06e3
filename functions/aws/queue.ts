import { ChangeMessageVisibilityCommand, SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import type { Queue, Reminder } from '../ports.js';
import { failingFast } from './client-options.js';
import type { Deployment } from './deployment.js';

export interface Message {
  id: string;
  body: string;
  receiptHandle: string;
  /** How often it has been delivered, this time included. */
  receives: number;
}

/** What a function can do with a message that it could not handle. */
export interface Inbox {
  /** Has the message delivered again sooner than the queue's time-out would. */
  retryAfter(receiptHandle: string, seconds: number): Promise<void>;
  /** Puts the body, unchanged, in the dead-letter queue, with the reason as the attribute `why`. */
  setAside(body: string, why: string): Promise<void>;
}

const LONGEST_DELAY_SECONDS = 900;
const LONGEST_REASON = 500;

export function awsQueue<Message = Reminder>(
  deployment: Pick<Deployment, 'region' | 'queueUrl' | 'deadLetterQueueUrl'>,
): Queue<Message> & Inbox {
  const { region, queueUrl: QueueUrl, deadLetterQueueUrl } = deployment;
  const client = new SQSClient({ ...failingFast(region), useQueueUrlAsEndpoint: false });
  return {
    async send(message, delaySeconds) {
      const MessageBody = JSON.stringify(message);
      await client.send(new SendMessageCommand({ QueueUrl, MessageBody, DelaySeconds: wholeDelay(delaySeconds) }));
    },

    async retryAfter(ReceiptHandle, seconds) {
      const VisibilityTimeout = wholeDelay(seconds);
      await client.send(new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle, VisibilityTimeout }));
    },

    async setAside(MessageBody, why) {
      // The reason may quote the message, and SQS refuses an attribute that is empty or has control characters.
      const StringValue = why.slice(0, LONGEST_REASON).replace(/[^ -~]/g, '?') || '?';
      const MessageAttributes = { why: { DataType: 'String', StringValue } };
      await client.send(new SendMessageCommand({ QueueUrl: deadLetterQueueUrl, MessageBody, MessageAttributes }));
    },
  };
}

/** `handle` gives the ids of the messages that must come again. */
export async function handleEvent(
  { Records }: SQSEvent,
  handle: (messages: Message[]) => Promise<string[]>,
): Promise<SQSBatchResponse> {
  const messages = Records.map(({ messageId, body, receiptHandle, attributes }) => ({
    id: messageId,
    body,
    receiptHandle,
    receives: Number(attributes?.ApproximateReceiveCount ?? 1),
  }));
  return { batchItemFailures: (await handle(messages)).map((itemIdentifier) => ({ itemIdentifier })) };
}

/** Rounded up, since a reminder that comes early is dropped. */
function wholeDelay(seconds: number): number {
  return Math.min(LONGEST_DELAY_SECONDS, Math.max(0, Math.ceil(seconds)));
}
