import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import type { Settings } from '../../core/policy/settings.js';

/** What the functions, their triggers and the alarms are wired to. */
export interface Parts {
  settings: Settings;
  key: IKey | undefined;
  bucket: IBucket;
  topic: ITopic;
  queue: Queue;
  ledgerQueue: Queue;
  deadLetters: Queue;
}
