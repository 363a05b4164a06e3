import { STSClient, type STSClientConfig } from '@aws-sdk/client-sts';
import { fromIni } from '@aws-sdk/credential-provider-ini';
import { plainText } from '../functions/alerts/plain-text.js';
import { SECOND } from '../functions/time.js';
import { EXIT, Failure } from './failure.js';

/** What every SDK client is made from: `new EC2Client(access)`. */
export interface AwsAccess {
  profile?: string;
  region: string;
  credentials: STSClientConfig['credentials'];
  requestHandler: { connectionTimeout: number; requestTimeout: number; throwOnRequestTimeout: true };
}

const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
const DENIED = /^(AccessDenied(Exception)?|UnauthorizedOperation)$/;
const BAD_CREDENTIALS =
  /^(ExpiredToken(Exception)?|RequestExpired|AuthFailure|InvalidClientTokenId|UnrecognizedClientException|SignatureDoesNotMatch|InvalidSignatureException)$/;

/** Throws a one-line `Failure` when there are no credentials or no region. */
export async function awsAccess(options: { profile?: string; region?: string }): Promise<AwsAccess> {
  // The SDK's notice about future Node versions is for whoever builds this package, not for its users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const profile = options.profile ?? (process.env.AWS_PROFILE || undefined);
  // The AWS CLI also reads AWS_DEFAULT_REGION, and the SDK does not.
  const named = options.region ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || undefined);
  if (named !== undefined && !REGION.test(named)) {
    throw new Failure(EXIT.badInput, `"${plainText(named)}" is not a region. Give one such as eu-west-1.`);
  }
  // Given a mistyped profile, the default chain would go on to the machine's own role, which may be another account's.
  const { config } = new STSClient({ profile, region: named, credentials: profile ? fromIni({ profile }) : undefined });

  await config.credentials().catch((cause: Error) => {
    throw new Failure(EXIT.noAccess, noCredentials(profile, cause), { cause });
  });
  const region = await config.region().catch((cause: Error) => {
    throw new Failure(EXIT.noAccess, 'No AWS region is set. Pass --region, or set AWS_REGION.', { cause });
  });
  return {
    profile,
    region,
    credentials: config.credentials,
    requestHandler: { connectionTimeout: 5 * SECOND, requestTimeout: 30 * SECOND, throwOnRequestTimeout: true },
  };
}

function noCredentials(profile: string | undefined, cause: Error): string {
  if (!profile) return 'No AWS credentials were found. Pass --profile, set AWS_PROFILE, or run `aws configure`.';
  const advice = 'Check the name with `aws configure list-profiles`, or sign in again.';
  return `The profile "${plainText(profile)}" gave no AWS credentials (${plainText(cause.message)}) ${advice}`;
}

/**
 * Waits for an SDK call that needs `permission`, such as `ec2:DescribeVpcs`. Any error becomes a one-line `Failure`
 * whose `cause` is the SDK's error.
 */
export async function needing<Result>(permission: string, call: Promise<Result>): Promise<Result> {
  try {
    return await call;
  } catch (error) {
    throw awsFailure(permission, error as NodeJS.ErrnoException);
  }
}

function awsFailure(permission: string, cause: NodeJS.ErrnoException): Failure {
  if (DENIED.test(cause.name)) {
    const message = `These credentials are not allowed ${permission}. Ask for that permission, or pass another --profile.`;
    return new Failure(EXIT.noAccess, message, { cause });
  }
  if (BAD_CREDENTIALS.test(cause.name)) {
    const message = `AWS did not accept these credentials (${cause.name}). Sign in again, or pass another --profile.`;
    return new Failure(EXIT.noAccess, message, { cause });
  }
  const detail = plainText(cause.message || (cause.code ?? ''));
  return new Failure(EXIT.broken, `${permission} failed (${cause.name}: ${detail}).`, { cause });
}

/** AWS's name for the error behind a `Failure` from `needing`. */
export function awsErrorName(error: unknown): string | undefined {
  return error instanceof Failure && error.cause instanceof Error ? error.cause.name : undefined;
}
