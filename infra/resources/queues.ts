import { Duration } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Queue, QueueEncryption, type QueueProps } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import type { Parts } from './parts.js';

export function createQueues(
  scope: Construct,
  key: IKey | undefined,
): Pick<Parts, 'queue' | 'ledgerQueue' | 'deadLetters'> {
  const deadLetters = createQueue(scope, 'DeadLetters', key);
  const queue = createQueue(scope, 'Queue', key, {
    visibilityTimeout: Duration.seconds(60),
    retentionPeriod: Duration.days(4),
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: 20 },
  });
  // An entry is worth having however late it comes. This many attempts take over two days.
  const ledgerQueue = createQueue(scope, 'LedgerQueue', key, {
    visibilityTimeout: Duration.seconds(190),
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: 1000 },
  });
  return { queue, ledgerQueue, deadLetters };
}

export function createQueue(scope: Construct, id: string, key: IKey | undefined, props: QueueProps = {}): Queue {
  // Never KMS_MANAGED: EventBridge and SNS cannot write to a queue under alias/aws/sqs.
  const encryption: QueueProps = key
    ? { encryption: QueueEncryption.KMS, encryptionMasterKey: key, dataKeyReuse: Duration.hours(1) }
    : { encryption: QueueEncryption.SQS_MANAGED };
  return new Queue(scope, id, { enforceSSL: true, retentionPeriod: Duration.days(14), ...encryption, ...props });
}
