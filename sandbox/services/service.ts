import { AwsError } from '../aws-error.js';
import type { Need } from '../iam.js';
import { callerArn, type Identity } from '../identity.js';

/** As in a request's signature. */
export type ServiceName =
  | 'ec2'
  | 's3'
  | 'sqs'
  | 'sns'
  | 'lambda'
  | 'cloudformation'
  | 'cloudtrail'
  | 'secretsmanager'
  | 'securityhub'
  | 'sts'
  | 'events'
  | 'organizations';

/** A request to AWS, with the input in the SDK's shape. */
export interface Call {
  service: ServiceName;
  action: string;
  input: Record<string, unknown>;
  identity: Identity;
  userAgent: string;
}

export interface Service {
  actions: Record<string, (input: never, call: Call) => object | Promise<object>>;
  /** Without it, the call needs its own action on `*`. */
  needs?(call: Call): Need[];
  /** May refuse a call that the caller is entitled to. */
  admit?(call: Call): void;
  /** Hears how each call ended, including one that was denied or throttled. */
  record?(call: Call, result: object | AwsError): void;
}

const DENIED: Partial<Record<ServiceName, [string, number]>> = {
  ec2: ['UnauthorizedOperation', 403],
  sns: ['AuthorizationError', 403],
  lambda: ['AccessDeniedException', 403],
  cloudtrail: ['AccessDeniedException', 400],
  secretsmanager: ['AccessDeniedException', 400],
  securityhub: ['AccessDeniedException', 403],
  events: ['AccessDeniedException', 400],
  organizations: ['AccessDeniedException', 400],
};

const THROTTLED: Partial<Record<ServiceName, [string, number]>> = {
  ec2: ['RequestLimitExceeded', 503],
  s3: ['SlowDown', 503],
  sqs: ['RequestThrottled', 400],
  lambda: ['TooManyRequestsException', 429],
  cloudtrail: ['ThrottlingException', 400],
  secretsmanager: ['ThrottlingException', 400],
  securityhub: ['TooManyRequestsException', 429],
  events: ['ThrottlingException', 400],
  organizations: ['TooManyRequestsException', 400],
};

export function denied(service: ServiceName, message: string): AwsError {
  const [code, status] = DENIED[service] ?? ['AccessDenied', 403];
  return new AwsError(code, message, status);
}

export function notAuthorized({ service, identity }: Call, { action, resource }: Need): AwsError {
  return denied(
    service,
    `User: ${callerArn(identity)} is not authorized to perform: ${action} on resource: ${resource}`,
  );
}

export function throttled(service: ServiceName): AwsError {
  const [code, status] = THROTTLED[service] ?? ['Throttling', 400];
  return new AwsError(code, 'Request limit exceeded.', status);
}
