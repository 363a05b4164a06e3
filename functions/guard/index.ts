import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { readDeployment } from '../aws/deployment.js';
import { handleEvent } from '../aws/queue.js';
import { awsServices } from '../aws/services.js';
import { handleBatch } from './batch.js';

let services: ReturnType<typeof awsServices> | undefined;

export function handler(event: SQSEvent): Promise<SQSBatchResponse> {
  return handleEvent(event, (messages) => {
    services ??= awsServices(readDeployment());
    return handleBatch(services, messages);
  });
}
