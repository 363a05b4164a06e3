import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { SettingsInput } from '../core/policy/settings.js';
import { addInstall } from './install.js';
import { PROPS, parseSettings, SettingsError } from './parse-settings.js';
import { assetCode } from './resources/function-code.js';
import { reviewSettings } from './review-settings.js';
import { refuseUnusableTokens } from './settings-tokens.js';

/** Every key of `guardrail.yaml` but `organization`, and two resources that you may already have. */
export interface SecurityGroupGuardrailProps extends Omit<SettingsInput, 'organization'> {
  /** A standard topic for the alerts and alarms. By default the construct creates one. */
  readonly topic?: ITopic;
  /** A customer managed key for the bucket, the queues and the topic that the construct creates. */
  readonly encryptionKey?: IKey;
}

/** Watches every security group in its stack's account and region. Deploy one for each region. */
export class SecurityGroupGuardrail extends Construct {
  /** Gets every alert and alarm. */
  readonly topic: ITopic;
  /** Holds the records, the snapshots and the ledger, and outlives the stack. */
  readonly bucket: IBucket;
  /** Whoever may invoke this function may change the rules of any group. */
  readonly controlFunction: IFunction;
  /** Answers the requests that change nothing. Its role can write nothing but its log. */
  readonly readerFunction: IFunction;

  constructor(scope: Construct, id: string, props: SecurityGroupGuardrailProps = {}) {
    super(scope, id);
    const { topic, encryptionKey: key, ...given } = props;
    if ((given as SettingsInput).organization) {
      throw new SettingsError(PROPS, [
        'organization needs several stacks. Use new OrganizationGuardrail(app, id, settings), or leave organization out.',
      ]);
    }
    refuseUnusableTokens(given);
    const settings = parseSettings(given);
    reviewSettings(this, settings, topic !== undefined);

    const { parts, functions } = addInstall(this, settings, { code: assetCode, topic, key });
    this.topic = parts.topic;
    this.bucket = parts.bucket;
    this.controlFunction = functions.control;
    this.readerFunction = functions.reader;
  }
}
