import { Annotations, CfnOutput } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { SettingsInput } from '../core/policy/settings.js';
import { parseSettings } from './parse-settings.js';
import { addAlarms } from './resources/alarms.js';
import { createBucket, createTrail } from './resources/buckets.js';
import { addChannels } from './resources/channels.js';
import { addDashboard } from './resources/dashboard.js';
import { createFunctions } from './resources/functions.js';
import { admitServices } from './resources/key.js';
import { addLedger } from './resources/ledger.js';
import { createQueues } from './resources/queues.js';
import { addEmails, admitAlarms, createTopic } from './resources/topic.js';
import { addTriggers } from './resources/triggers.js';
import { refuseOtherWriters } from './resources/writers.js';
import { refuseUnusableTokens, secretsGivenOtherwise } from './settings-tokens.js';
import { settingsWarnings } from './settings-warnings.js';

/** Every key of `guardrail.yaml`, and two resources that you may already have. */
export interface SecurityGroupGuardrailProps extends SettingsInput {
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
    refuseUnusableTokens(given);
    const settings = parseSettings(given);
    this.node.addValidation({ validate: () => secretsGivenOtherwise(this, settings) });
    for (const [warning, message] of settingsWarnings(settings, topic !== undefined, Date.now())) {
      Annotations.of(this).addWarningV2(`sg-guardrail:${warning}`, message);
    }

    if (key) admitServices(this, key, settings);
    this.bucket = createBucket(this, settings, key);
    this.topic = topic ?? createTopic(this, key);
    admitAlarms(this, this.topic);
    addEmails(this, this.topic, settings.email);
    if (settings.createTrail) createTrail(this);

    const parts = { settings, key, bucket: this.bucket, topic: this.topic, ...createQueues(this, key) };
    const functions = createFunctions(this, parts);
    this.controlFunction = functions.control;
    this.readerFunction = functions.reader;
    const channels = addChannels(this, parts, functions);
    const { ledger, role: ledgerRole } = addLedger(this, parts, functions);
    refuseOtherWriters(parts, functions.roles, topic === undefined, [ledgerRole, ...(channels ? [channels.role] : [])]);
    const sweepRules = addTriggers(this, parts, functions);
    const alarms = addAlarms(this, parts, sweepRules, channels?.deadLetters);
    const { guard, sweep, control } = functions;
    if (settings.dashboard) addDashboard(this, parts, { guard, sweep, control, ledger }, alarms);

    // The command line finds the install by these keys, so they do not depend on the construct's path.
    const outputs = {
      ControlFunctionName: this.controlFunction.functionName,
      ReaderFunctionName: this.readerFunction.functionName,
      AlertTopicArn: this.topic.topicArn,
      SnapshotBucketName: this.bucket.bucketName,
    };
    for (const [name, value] of Object.entries(outputs)) new CfnOutput(this, name, { value }).overrideLogicalId(name);
  }
}
