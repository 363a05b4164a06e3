import { randomUUID } from 'node:crypto';
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import type { Cloud } from '../cloud.js';
import { REGION } from '../identity.js';
import type { LambdaFunction } from '../lambda/invocation.js';
import { roleOf } from './roles.js';
import type { ResolvedTemplate, Resource } from './template.js';

interface FunctionProperties {
  Role: string;
  Handler: string;
  Timeout?: number;
  MemorySize?: number;
  Environment?: { Variables: Record<string, string> };
  DeadLetterConfig?: { TargetArn: string };
}

/** Gives the folder that holds a function's code. Its name starts with the function's short name. */
export type CodeFinder = (resource: Resource) => string;

interface InvokeConfig {
  FunctionName: string;
  MaximumRetryAttempts?: number;
  DestinationConfig?: Partial<Record<'OnSuccess' | 'OnFailure', { Destination: string }>>;
}

/** What keeps a process away from AWS and from its user's own profiles. */
export function localEnvironment(endpoint: string, region = REGION): Record<string, string> {
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: region,
    AWS_DEFAULT_REGION: region,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  };
}

function functionOf(
  resource: Resource<FunctionProperties>,
  template: ResolvedTemplate,
  codeOf: CodeFinder,
  cloud: Cloud,
): LambdaFunction {
  const { name, arn, properties } = resource;
  const folder = codeOf(resource);
  const [module, exportName = ''] = properties.Handler.split('.');
  const identity = { who: basename(folder).replace(/-.*/, ''), session: name, ...roleOf(template, properties.Role) };
  const config = template
    .ofType<InvokeConfig>('AWS::Lambda::EventInvokeConfig')
    .find((one) => one.properties.FunctionName === name)?.properties;
  const environment = {
    AWS_LAMBDA_FUNCTION_NAME: name,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(properties.MemorySize ?? 128),
    ...properties.Environment?.Variables,
    ...localEnvironment(cloud.endpoint, cloud.place.region),
  };
  const sendTo = (target: string | undefined, body: string): void => {
    const isFunction = target?.startsWith('arn:aws:lambda:');
    const action = isFunction ? 'lambda:InvokeFunction' : 'sqs:SendMessage';
    if (!target || !cloud.policies.allowsIdentity(identity, { action, resource: target })) return;
    if (isFunction) cloud.lambda.invokeLater(cloud.lambda.function(target), body);
    else cloud.sqs.queue(target).send(body);
  };
  return {
    name,
    arn,
    identity,
    code: { file: join(folder, `${module}.mjs`), exportName, environment },
    timeoutSeconds: properties.Timeout ?? 3,
    asyncRetries: config?.MaximumRetryAttempts ?? 2,
    onSuccess(payload, answer, approximateInvokeCount) {
      const destination = config?.DestinationConfig?.OnSuccess?.Destination;
      if (!destination) return;
      const record = {
        version: '1.0',
        timestamp: new Date(cloud.clock.now()).toISOString(),
        requestContext: {
          requestId: randomUUID(),
          functionArn: `${arn}:$LATEST`,
          condition: 'Success',
          approximateInvokeCount,
        },
        requestPayload: JSON.parse(payload),
        responseContext: { statusCode: 200, executedVersion: '$LATEST' },
        responsePayload: JSON.parse(answer),
      };
      sendTo(destination, JSON.stringify(record));
    },
    onGiveUp(payload, { error }) {
      sendTo(properties.DeadLetterConfig?.TargetArn, payload);
      const record = { requestPayload: JSON.parse(payload), responsePayload: error };
      sendTo(config?.DestinationConfig?.OnFailure?.Destination, JSON.stringify(record));
    },
  };
}

export function createFunctions(template: ResolvedTemplate, codeOf: CodeFinder, cloud: Cloud): void {
  for (const resource of template.ofType<FunctionProperties>('AWS::Lambda::Function')) {
    cloud.lambda.functions.set(resource.name, functionOf(resource, template, codeOf, cloud));
  }
}
