import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, type FunctionOptions, Function as Lambda, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';
import type { StackVariable } from '../../functions/aws/deployment.js';
import { type FunctionName, VERSION } from '../bundles.js';
import { splitSettings } from '../settings-tokens.js';
import { functionFiles } from './function-code.js';
import type { StackParts } from './parts.js';
import { allow } from './permissions.js';

export type CreateFunction = (name: FunctionName, role: Role, options: FunctionOptions) => Lambda;

/** These read no settings, so a change of settings leaves their code as it is. */
const WITHOUT_SETTINGS: readonly FunctionName[] = ['ledger', 'forward'];

/** Every function of a stack gets the same variables: the stack's own, and `further`. */
export function functionFactory(
  scope: Construct,
  parts: StackParts,
  further: Record<string, string> = {},
): CreateFunction {
  const stack = Stack.of(scope);
  const variables = {
    VERSION,
    ACCOUNT: stack.account,
    REGION: stack.region,
    PARTITION: stack.partition,
    STACK_NAME: stack.stackName,
    BUCKET_NAME: parts.bucket.bucketName,
    QUEUE_URL: parts.queue.queueUrl,
    DEAD_LETTER_QUEUE_URL: parts.deadLetters.queueUrl,
    TOPIC_ARN: parts.topic.topicArn,
  } satisfies Record<StackVariable, string>;
  const { file, environment } = splitSettings(parts.settings);

  return (name, role, options) => {
    const logGroup = new LogGroup(scope, idOf(name, 'Logs'), {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    allow(role, ['logs:CreateLogStream', 'logs:PutLogEvents'], [logGroup.logGroupArn]);
    return new Lambda(scope, idOf(name), {
      code: parts.code(scope, functionFiles(name, WITHOUT_SETTINGS.includes(name) ? '{}' : file)),
      handler: 'index.handler',
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      // Memory buys CPU, and so a shorter cold start.
      memorySize: 1024,
      environment: { ...variables, ...further, ...environment },
      role,
      logGroup,
      ...options,
    });
  };
}

export function createRole(scope: Construct, name: FunctionName, path?: string): Role {
  return new Role(scope, idOf(name, 'Role'), { assumedBy: new ServicePrincipal('lambda.amazonaws.com'), path });
}

function idOf(name: FunctionName, part = ''): string {
  return name.charAt(0).toUpperCase() + name.slice(1) + part;
}
