import { Stack } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import type { Settings } from '../core/policy/settings.js';
import { installAlarmTexts } from './resources/alarm-texts.js';
import { addAlarms } from './resources/alarms.js';
import { type BucketLayout, createBucket, createTrail } from './resources/buckets.js';
import { addChannels } from './resources/channels.js';
import { addDashboard } from './resources/dashboard.js';
import { reuseBuckets } from './resources/existing-buckets.js';
import type { CodeSource } from './resources/function-code.js';
import { createFunctions, type Functions } from './resources/functions.js';
import { admitServices } from './resources/key.js';
import { addLedger } from './resources/ledger.js';
import { addForwarding, addOperatorRole, type Membership } from './resources/membership.js';
import { addOutputs } from './resources/outputs.js';
import type { Parts } from './resources/parts.js';
import { createQueues } from './resources/queues.js';
import { addEmails, admitAlarms, createTopic } from './resources/topic.js';
import { addTriggers } from './resources/triggers.js';
import { refuseOtherWriters } from './resources/writers.js';

export const INSTALL_DESCRIPTION = 'sg-guardrail: restores the security group rules that a failed deploy removed';

/** Part of the bucket's logical id: another id would leave every install's history behind. */
export const CONSTRUCT_ID = 'Guardrail';

const SNAPSHOTS: BucketLayout = { id: 'Snapshots', history: ['snapshots', 'incidents', 'ledger', 'notices'] };

interface InstallOptions {
  code: CodeSource;
  topic?: ITopic;
  key?: IKey;
  membership?: Membership;
}

/** What watches one region of one account: alone or as a member, from the CDK or from an export. */
export function addInstall(
  scope: Construct,
  settings: Settings,
  { code, topic: givenTopic, key, membership }: InstallOptions,
): { parts: Parts; functions: Functions } {
  if (key) admitServices(scope, key, settings);
  const ownBucket = createBucket(scope, SNAPSHOTS, settings, key);
  const bucket = reuseBuckets(scope, ownBucket, membership?.organization.existingBuckets ?? []);
  const topic = givenTopic ?? createTopic(scope, key);
  admitAlarms(scope, topic);
  addEmails(scope, topic, settings.email);
  if (settings.createTrail) createTrail(scope);

  const parts = { settings, code, key, bucket, topic, ...createQueues(scope, key) };
  const functions = createFunctions(scope, parts, membership ? { METRICS: 'off' } : {});
  const channels = addChannels(scope, parts, functions);
  const { ledger, role: ledgerRole } = addLedger(scope, parts, functions);
  const bucketOnlyRoles = [ledgerRole, ...(channels ? [channels.role] : [])];
  refuseOtherWriters({ ...parts, bucket: ownBucket }, functions.roles, givenTopic === undefined, bucketOnlyRoles);
  const sweepRules = addTriggers(scope, parts, functions);
  const alarms = addAlarms(scope, parts, {
    texts: installAlarmTexts(Stack.of(scope)),
    sweepRules,
    channelDeadLetters: channels?.deadLetters,
    isMember: membership !== undefined,
  });
  const { guard, sweep, control, reader } = functions;
  if (settings.dashboard) addDashboard(scope, parts, { guard, sweep, control, ledger }, alarms);
  if (membership) {
    addForwarding(scope, parts, functions, membership);
    addOperatorRole(scope, control, membership);
  }

  addOutputs(scope, {
    ControlFunctionName: control.functionName,
    ReaderFunctionName: reader.functionName,
    AlertTopicArn: topic.topicArn,
    SnapshotBucketName: bucket.bucketName,
  });
  return { parts, functions };
}
