import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Queue } from 'aws-cdk-lib/aws-sqs';
import type { Settings } from '../../core/policy/settings.js';
import type { CodeSource } from './function-code.js';

/** What the functions, their triggers and the alarms are wired to, in an install and in the hub. */
export interface StackParts {
  settings: Settings;
  code: CodeSource;
  key: IKey | undefined;
  bucket: IBucket;
  topic: ITopic;
  queue: Queue;
  deadLetters: Queue;
}

export interface Parts extends StackParts {
  ledgerQueue: Queue;
}
