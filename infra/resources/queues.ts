import { Duration } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Queue, QueueEncryption, type QueueProps } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import type { Parts } from './parts.js';

export function createQueues(scope: Construct, key: IKey | undefined): Pick<Parts, 'queue' | 'deadLetters'> {
  // EventBridge's guide rules out target queues under an AWS owned key, though projects report that SSE-SQS works.
  // Were the guide right, no event would ever arrive. Without a customer's key, only no encryption is sure to work.
  const encryption = QueueEncryption.UNENCRYPTED;
  const deadLetters = createQueue(scope, 'DeadLetters', key, { encryption });
  const queue = createQueue(scope, 'Queue', key, {
    encryption,
    visibilityTimeout: Duration.seconds(60),
    retentionPeriod: Duration.days(4),
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: 20 },
  });
  return { queue, deadLetters };
}

/** A key, if there is one, takes the place of the encryption in `props`. */
export function createQueue(scope: Construct, id: string, key: IKey | undefined, props: QueueProps): Queue {
  return new Queue(scope, id, {
    enforceSSL: true,
    retentionPeriod: Duration.days(14),
    ...props,
    ...(key && { encryption: QueueEncryption.KMS, encryptionMasterKey: key, dataKeyReuse: Duration.hours(1) }),
  });
}
