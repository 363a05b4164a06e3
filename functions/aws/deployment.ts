import { readFileSync } from 'node:fs';
import type { ChannelId } from '../../core/policy/routes.js';
import type { Settings } from '../../core/policy/settings.js';

/** What every stack tells its functions about itself, a hub's included. */
export interface StackInfo {
  version: string;
  account: string;
  region: string;
  partition: string;
  stackName: string;
  bucketName: string;
  queueUrl: string;
  deadLetterQueueUrl: string;
  topicArn: string;
}

/** What the functions of a stack that watches groups are told. */
export interface Deployment extends StackInfo {
  settings: Settings;
  ledgerQueueUrl: string;
  controlFunctionName: string;
  /** Role ARNs, to tell the guardrail's own calls from everyone else's. */
  ownRoles: { guard: string; control: string };
}

export type StackVariable =
  | 'VERSION'
  | 'ACCOUNT'
  | 'REGION'
  | 'PARTITION'
  | 'STACK_NAME'
  | 'BUCKET_NAME'
  | 'QUEUE_URL'
  | 'DEAD_LETTER_QUEUE_URL'
  | 'TOPIC_ARN';

export type DeploymentVariable =
  StackVariable | 'LEDGER_QUEUE_URL' | 'CONTROL_FUNCTION_NAME' | 'GUARD_ROLE_ARN' | 'CONTROL_ROLE_ARN';

/** Only a member has these, in the functions that forward its alerts or tell its status. */
export type MemberVariable = 'HUB_ACCOUNT' | 'HUB_REGION' | 'HUB_BACKLOG_URL';

/** Only a member's `forward` function has all of these. */
export type ForwardVariable = MemberVariable | 'HUB_BUS_ARN' | 'READER_FUNCTION_NAME';

/**
 * Lies beside the bundle, since settings can outgrow Lambda's 4 kB of environment. A value that only CloudFormation
 * knows is written there as `{ "$env": [NAME] }`.
 */
export const SETTINGS_FILE = 'settings.json';

export function readDeployment(): Deployment {
  return { ...readInstall(), settings: readSettings() };
}

/** The ledger keeps everything whatever the settings say, so it is given none. */
export function readInstall(): Omit<Deployment, 'settings'> {
  return {
    ...readStack(),
    ledgerQueueUrl: variable('LEDGER_QUEUE_URL'),
    controlFunctionName: variable('CONTROL_FUNCTION_NAME'),
    ownRoles: { guard: variable('GUARD_ROLE_ARN'), control: variable('CONTROL_ROLE_ARN') },
  };
}

export function readStack(): StackInfo {
  return {
    version: variable('VERSION'),
    account: variable('ACCOUNT'),
    region: variable('REGION'),
    partition: variable('PARTITION'),
    stackName: variable('STACK_NAME'),
    bucketName: variable('BUCKET_NAME'),
    queueUrl: variable('QUEUE_URL'),
    deadLetterQueueUrl: variable('DEAD_LETTER_QUEUE_URL'),
    topicArn: variable('TOPIC_ARN'),
  };
}

export function readSettings(): Settings {
  const text = readFileSync(new URL(SETTINGS_FILE, import.meta.url), 'utf8');
  const settings = JSON.parse(text, (_key, value) => (Array.isArray(value?.$env) ? variable(value.$env[0]) : value));
  return { ...settings, home: { account: variable('ACCOUNT'), region: variable('REGION') } };
}

/** Only an install that has a channel sets these, and only for the functions that need them. */
export type ChannelVariable = 'CHANNELS_FUNCTION_NAME' | 'CHANNELS_QUEUE_URL' | `DEAD_LETTERS_OF_${string}`;

export function deadLettersVariable(channel: ChannelId): ChannelVariable {
  return `DEAD_LETTERS_OF_${channel.toUpperCase().replace('-', '_')}`;
}

export function variable(name: DeploymentVariable | ChannelVariable | ForwardVariable): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`The environment variable ${name} is not set. Deploy the stack again.`);
  return value;
}
