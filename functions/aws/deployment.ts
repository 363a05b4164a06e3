import { readFileSync } from 'node:fs';
import type { ChannelId } from '../../core/policy/routes.js';
import type { Settings } from '../../core/policy/settings.js';

/** What the stack tells its functions about itself. */
export interface Deployment {
  settings: Settings;
  version: string;
  account: string;
  region: string;
  partition: string;
  stackName: string;
  bucketName: string;
  queueUrl: string;
  ledgerQueueUrl: string;
  deadLetterQueueUrl: string;
  topicArn: string;
  controlFunctionName: string;
  /** Role ARNs, to tell the guardrail's own calls from everyone else's. */
  ownRoles: { guard: string; control: string };
}

export type DeploymentVariable =
  | 'VERSION'
  | 'ACCOUNT'
  | 'REGION'
  | 'PARTITION'
  | 'STACK_NAME'
  | 'BUCKET_NAME'
  | 'QUEUE_URL'
  | 'LEDGER_QUEUE_URL'
  | 'DEAD_LETTER_QUEUE_URL'
  | 'TOPIC_ARN'
  | 'CONTROL_FUNCTION_NAME'
  | 'GUARD_ROLE_ARN'
  | 'CONTROL_ROLE_ARN';

/**
 * Lies beside the bundle, since settings can outgrow Lambda's 4 kB of environment. A value that only CloudFormation
 * knows is written there as `{ "$env": [NAME] }`.
 */
export const SETTINGS_FILE = 'settings.json';

export function readDeployment(): Deployment {
  return { ...readStack(), settings: readSettings() };
}

/** The ledger keeps everything whatever the settings say, so it is given none. */
export function readStack(): Omit<Deployment, 'settings'> {
  return {
    version: variable('VERSION'),
    account: variable('ACCOUNT'),
    region: variable('REGION'),
    partition: variable('PARTITION'),
    stackName: variable('STACK_NAME'),
    bucketName: variable('BUCKET_NAME'),
    queueUrl: variable('QUEUE_URL'),
    ledgerQueueUrl: variable('LEDGER_QUEUE_URL'),
    deadLetterQueueUrl: variable('DEAD_LETTER_QUEUE_URL'),
    topicArn: variable('TOPIC_ARN'),
    controlFunctionName: variable('CONTROL_FUNCTION_NAME'),
    ownRoles: { guard: variable('GUARD_ROLE_ARN'), control: variable('CONTROL_ROLE_ARN') },
  };
}

function readSettings(): Settings {
  const text = readFileSync(new URL(SETTINGS_FILE, import.meta.url), 'utf8');
  return JSON.parse(text, (_key, value) => (Array.isArray(value?.$env) ? variable(value.$env[0]) : value));
}

/** Only an install that has a channel sets these, and only for the functions that need them. */
export type ChannelVariable = 'CHANNELS_FUNCTION_NAME' | 'CHANNELS_QUEUE_URL' | `DEAD_LETTERS_OF_${string}`;

export function deadLettersVariable(channel: ChannelId): ChannelVariable {
  return `DEAD_LETTERS_OF_${channel.toUpperCase().replace('-', '_')}`;
}

export function variable(name: DeploymentVariable | ChannelVariable): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`The environment variable ${name} is not set. Deploy the stack again.`);
  return value;
}
