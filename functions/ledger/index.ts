import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { awsBucket } from '../aws/bucket.js';
import { realClock } from '../aws/clock.js';
import { readInstall } from '../aws/deployment.js';
import { awsEc2 } from '../aws/ec2.js';
import { awsLog } from '../aws/log.js';
import { awsQueue, handleEvent } from '../aws/queue.js';
import { enterBatch } from './batch.js';

const stack = readInstall();
const services = {
  ...stack,
  ec2: awsEc2(stack),
  bucket: awsBucket(stack),
  inbox: awsQueue({ ...stack, queueUrl: stack.ledgerQueueUrl }),
  clock: realClock,
  log: awsLog(stack),
};

export function handler(event: SQSEvent): Promise<SQSBatchResponse> {
  return handleEvent(event, (messages) => enterBatch(services, messages));
}
