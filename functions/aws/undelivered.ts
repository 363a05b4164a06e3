import { GetQueueAttributesCommand, SQSClient } from '@aws-sdk/client-sqs';
import type { Undelivered } from '../ports.js';
import { failingFast } from './client-options.js';

/** A message that someone is reading is not visible, and is not delivered either. */
const COUNTS = ['ApproximateNumberOfMessages', 'ApproximateNumberOfMessagesNotVisible'] as const;

export function awsUndelivered(region: string, queueUrl: string): () => Promise<Undelivered> {
  const client = new SQSClient({ ...failingFast(region), useQueueUrlAsEndpoint: false });
  return async () => {
    const messages = await client
      .send(new GetQueueAttributesCommand({ QueueUrl: queueUrl, AttributeNames: [...COUNTS] }))
      .then(
        ({ Attributes }) => COUNTS.reduce((sum, name) => sum + Number(Attributes?.[name]), 0),
        () => null,
      );
    return { queueUrl, messages };
  };
}
