import { Duration } from 'aws-cdk-lib';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { WRITER_PATH } from '../../core/own-roles.js';
import { createRole } from './function-factory.js';
import type { Functions } from './functions.js';
import { USE_KEY } from './key.js';
import type { Parts } from './parts.js';
import { allow, objectsIn, RECEIVING } from './permissions.js';

/** The function that writes the ledger, from a queue of its own so that no restore waits for it. */
export function addLedger(scope: Construct, parts: Parts, { create }: Functions): { role: IRole; ledger: Lambda } {
  const { bucket, ledgerQueue, deadLetters, key } = parts;
  const role = createRole(scope, 'ledger', WRITER_PATH);
  // Without ListBucket, S3 answers 403 for a key that does not exist.
  allow(role, ['s3:ListBucket'], [bucket.bucketArn]);
  allow(role, ['s3:GetObject'], objectsIn(bucket, 'ledger', 'groups', 'incidents'));
  allow(role, ['s3:PutObject'], objectsIn(bucket, 'ledger'));
  // A call in the default VPC may give only its group's name.
  allow(role, ['ec2:DescribeSecurityGroups'], ['*']);
  allow(role, RECEIVING, [ledgerQueue.queueArn]);
  allow(role, ['sqs:SendMessage'], [deadLetters.queueArn]);
  if (key) allow(role, USE_KEY, [key.keyArn]);

  const ledger = create('ledger', role, {
    description: 'sg-guardrail: enters every call, alert and request of an operator in the ledger',
    memorySize: 512,
    timeout: Duration.seconds(30),
  });
  // The calls of one deploy then share an invocation and a write.
  ledger.addEventSourceMapping('Queue', {
    eventSourceArn: ledgerQueue.queueArn,
    batchSize: 100,
    maxBatchingWindow: Duration.seconds(10),
    reportBatchItemFailures: true,
  });
  return { role, ledger };
}
