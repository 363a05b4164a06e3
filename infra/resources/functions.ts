import { Duration, Names, Stack, Token } from 'aws-cdk-lib';
import type { Role } from 'aws-cdk-lib/aws-iam';
import { type Function as Lambda, RecursiveLoop } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { WRITER_PATH } from '../../core/own-roles.js';
import type { DeploymentVariable } from '../../functions/aws/deployment.js';
import type { FunctionName } from '../bundles.js';
import { type CreateFunction, createRole, functionFactory } from './function-factory.js';
import type { Parts } from './parts.js';
import { permitControl, permitGuard, permitReader, permitSweep } from './permissions.js';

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

export function createFunctions(scope: Construct, parts: Parts, variables: Record<string, string>): Functions {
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
  const own = {
    LEDGER_QUEUE_URL: parts.ledgerQueue.queueUrl,
    CONTROL_FUNCTION_NAME: controlFunctionName(stack),
    GUARD_ROLE_ARN: roles.guard.roleArn,
    CONTROL_ROLE_ARN: roles.control.roleArn,
  } satisfies Partial<Record<DeploymentVariable, string>>;
  const create = functionFactory(scope, parts, { ...own, ...variables });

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
      functionName: own.CONTROL_FUNCTION_NAME,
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
