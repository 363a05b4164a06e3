import { Duration, Names, RemovalPolicy, Stack, Token } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, type FunctionOptions, Function as Lambda, RecursiveLoop, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';
import type { DeploymentVariable } from '../../functions/aws/deployment.js';
import { type FunctionName, VERSION } from '../bundles.js';
import { splitSettings } from '../settings-tokens.js';
import { functionCode } from './function-code.js';
import type { Parts } from './parts.js';
import { allow, permitControl, permitGuard, permitReader, permitSweep } from './permissions.js';
import { WRITER_PATH } from './writers.js';

export type CreateFunction = (name: FunctionName, role: Role, options: FunctionOptions) => Lambda;

export interface Functions {
  guard: Lambda;
  sweep: Lambda;
  control: Lambda;
  reader: Lambda;
  /** The roles of the first three, which write to the bucket, the queues and the topic. */
  roles: Role[];
  /** For one more function of this install. */
  create: CreateFunction;
}

export function createFunctions(scope: Construct, parts: Parts): Functions {
  const roles = {
    guard: createRole(scope, 'guard', WRITER_PATH),
    sweep: createRole(scope, 'sweep', WRITER_PATH),
    control: createRole(scope, 'control', WRITER_PATH),
  };
  permitGuard(roles.guard, parts);
  permitSweep(roles.sweep, parts);
  permitControl(roles.control, parts);
  // Not on the writers' path, so the bucket's policy refuses it too.
  const readerRole = createRole(scope, 'reader');
  permitReader(readerRole, parts);

  const stack = Stack.of(scope);
  const variables: Record<DeploymentVariable, string> = {
    VERSION,
    ACCOUNT: stack.account,
    REGION: stack.region,
    PARTITION: stack.partition,
    STACK_NAME: stack.stackName,
    BUCKET_NAME: parts.bucket.bucketName,
    QUEUE_URL: parts.queue.queueUrl,
    LEDGER_QUEUE_URL: parts.ledgerQueue.queueUrl,
    DEAD_LETTER_QUEUE_URL: parts.deadLetters.queueUrl,
    TOPIC_ARN: parts.topic.topicArn,
    CONTROL_FUNCTION_NAME: controlFunctionName(stack),
    GUARD_ROLE_ARN: roles.guard.roleArn,
    CONTROL_ROLE_ARN: roles.control.roleArn,
  };
  const { file, environment } = splitSettings(parts.settings);

  const create: CreateFunction = (name, role, options) => {
    const logGroup = new LogGroup(scope, idOf(name, 'Logs'), {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    allow(role, ['logs:CreateLogStream', 'logs:PutLogEvents'], [logGroup.logGroupArn]);
    return new Lambda(scope, idOf(name), {
      code: functionCode(scope, name, name === 'ledger' ? '{}' : file),
      handler: 'index.handler',
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      // Memory buys CPU, and so a shorter cold start.
      memorySize: 1024,
      environment: { ...variables, ...environment },
      role,
      logGroup,
      ...options,
    });
  };

  return {
    guard: create('guard', roles.guard, {
      description: 'sg-guardrail: judges each change to a security group, then restores or alerts',
      timeout: Duration.seconds(30),
      // The guard queues its own reminders, and a whole batch can inherit one chain's count of hops.
      recursiveLoop: RecursiveLoop.ALLOW,
    }),
    sweep: create('sweep', roles.sweep, {
      description: 'sg-guardrail: compares every security group with its record',
      timeout: Duration.minutes(10),
    }),
    control: create('control', roles.control, {
      description: 'sg-guardrail: restore, accept, pause, status and the other requests of operators',
      functionName: variables.CONTROL_FUNCTION_NAME,
      timeout: Duration.minutes(2),
    }),
    reader: create('reader', readerRole, {
      description: 'sg-guardrail: status, changes, show and the other requests that change nothing',
      functionName: fixedName(stack, 'reader'),
      timeout: Duration.minutes(2),
    }),
    roles: Object.values(roles),
    create,
  };
}

export function createRole(scope: Construct, name: FunctionName, path?: string): Role {
  return new Role(scope, idOf(name, 'Role'), { assumedBy: new ServicePrincipal('lambda.amazonaws.com'), path });
}

/** Chosen here because a function cannot refer to itself, and so that the command in an old alert stays right. */
export function controlFunctionName(stack: Stack): string {
  return fixedName(stack, 'control');
}

/** A name that a policy or a command can give without looking it up. */
function fixedName(stack: Stack, name: FunctionName): string {
  const suffix = `-${name}`;
  const maxLength = 64 - suffix.length;
  const fits = !Token.isUnresolved(stack.stackName) && stack.stackName.length <= maxLength;
  return (fits ? stack.stackName : Names.uniqueResourceName(stack, { maxLength })) + suffix;
}

function idOf(name: FunctionName, part = ''): string {
  return name.charAt(0).toUpperCase() + name.slice(1) + part;
}
