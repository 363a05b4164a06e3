import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { readDeployment } from '../aws/deployment.js';
import { awsServices } from '../aws/services.js';
import { handleBatch } from './batch.js';

let services: ReturnType<typeof awsServices> | undefined;

export async function handler({ Records }: SQSEvent): Promise<SQSBatchResponse> {
  services ??= awsServices(readDeployment());
  const messages = Records.map(({ messageId, body, receiptHandle, attributes }) => ({
    id: messageId,
    body,
    receiptHandle,
    receives: Number(attributes?.ApproximateReceiveCount ?? 1),
  }));
  const failed = await handleBatch(services, messages);
  return { batchItemFailures: failed.map((itemIdentifier) => ({ itemIdentifier })) };
}
