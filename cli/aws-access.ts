import { existsSync } from 'node:fs';
import { STSClient, type STSClientConfig } from '@aws-sdk/client-sts';
import { ProxyAgent } from 'proxy-agent';
import { plainText } from '../core/alerts/plain-text.js';
import { operatorRoleName } from '../core/hub-names.js';
import { REGION_NAME } from '../core/policy/match.js';
import { SECOND } from '../core/time.js';
import { BadInput } from '../files/bad-input.js';
import { CA_BUNDLE } from '../files/limits.js';
import { readText } from '../files/text.js';
import { Refused } from '../functions/ports.js';
import { caBundlePath, configuredRegion, signerFor } from './aws-environment.js';
import { EXIT, Failure } from './failure.js';

/** What every SDK client is made from: `new EC2Client(access)`. */
export interface AwsAccess {
  profile?: string;
  region: string;
  /** Set when the credentials are those of a member's operator role: whose it is, and who assumed it. */
  member?: { account: string; operator: string };
  credentials: STSClientConfig['credentials'];
  requestHandler: {
    connectionTimeout: number;
    requestTimeout: number;
    throwOnRequestTimeout: true;
    httpAgent: ProxyAgent;
    httpsAgent: ProxyAgent;
  };
}

const DENIED = /^(AccessDenied(Exception)?|UnauthorizedOperation)$/;
const BAD_CREDENTIALS =
  /^(ExpiredToken(Exception)?|RequestExpired|AuthFailure|InvalidClientTokenId|UnrecognizedClientException|SignatureDoesNotMatch|InvalidSignatureException)$/;

/** The user's own credentials. Throws a one-line `Failure` when there are none, or no region. */
export async function ownAccess(options: { profile?: string; region?: string }): Promise<AwsAccess> {
  // The SDK's notice about future Node versions is for whoever builds this package, not for its users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const named = options.region ?? (await configuredRegion(options.profile));
  if (named !== undefined && !REGION_NAME.test(named)) {
    throw new Failure(EXIT.badInput, `"${plainText(named)}" is not a region. Give one such as eu-west-1.`);
  }
  const agent = new ProxyAgent({ ca: readCaBundle(await caBundlePath(options.profile)), keepAlive: true });
  const requestHandler: AwsAccess['requestHandler'] = {
    connectionTimeout: 5 * SECOND,
    requestTimeout: 30 * SECOND,
    throwOnRequestTimeout: true,
    httpAgent: agent,
    httpsAgent: agent,
  };
  // Assuming a role and signing in to Identity Center are requests too, and need the proxy as well.
  const { profile, credentials } = signerFor(options.profile, {
    ignoreCache: true,
    clientConfig: { requestHandler },
    parentClientConfig: { region: named },
  });
  const { config } = new STSClient({ profile, region: named, credentials, requestHandler });

  await config.credentials().catch((cause: Error) => {
    throw new Failure(EXIT.noAccess, noCredentials(profile, cause), { cause });
  });
  const region = await config.region().catch((cause: Error) => {
    throw new Failure(EXIT.noAccess, 'No AWS region is set. Pass --region, or set AWS_REGION.', { cause });
  });
  return { profile, region, credentials: config.credentials, requestHandler };
}

/** The CDK CLI passes over a bundle that does not exist. */
function readCaBundle(path: string | undefined): string | undefined {
  if (path === undefined || !existsSync(path)) return undefined;
  try {
    return readText(path, CA_BUNDLE);
  } catch (cause) {
    if (!(cause instanceof BadInput)) throw cause;
    throw new Failure(EXIT.badInput, `The CA bundle ${plainText(path)} ${cause.message}`, { cause });
  }
}

/** An error about a proxy can hold its address, with the password. */
function detailOf({ message, code = '' }: NodeJS.ErrnoException): string {
  return plainText((message || code).replace(/\/\/\S*@/g, '//'));
}

function noCredentials(profile: string | undefined, cause: Error): string {
  if (!profile) return 'No AWS credentials were found. Pass --profile, set AWS_PROFILE, or run `aws configure`.';
  const advice = 'Check the name with `aws configure list-profiles`, or sign in again.';
  return `The profile "${plainText(profile)}" gave no AWS credentials (${detailOf(cause)}) ${advice}`;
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

/** A `catch` handler for a `needing` whose answer can be done without. */
export function noneIfRefused(failure: Failure): never[] {
  if (failure.exitCode === EXIT.noAccess || failure.cause instanceof Refused) return [];
  throw failure;
}

function awsFailure(permission: string, cause: NodeJS.ErrnoException): Failure {
  if (DENIED.test(cause.name) && cause.message.includes(`/${operatorRoleName('')}`) && !permission.startsWith('sts:')) {
    const message = `The operator role that --account assumes is not allowed ${permission}. Use that account's own credentials.`;
    return new Failure(EXIT.noAccess, message, { cause });
  }
  if (DENIED.test(cause.name)) {
    const message = `These credentials are not allowed ${permission}. Ask for that permission, or pass another --profile.`;
    return new Failure(EXIT.noAccess, message, { cause });
  }
  if (BAD_CREDENTIALS.test(cause.name)) {
    const message = `AWS did not accept these credentials (${cause.name}). Sign in again, or pass another --profile.`;
    return new Failure(EXIT.noAccess, message, { cause });
  }
  const proxy = Object.keys(process.env).find((name) => /^(https?|all)_proxy$/i.test(name) && process.env[name]);
  const advice = proxy && cause.code ? ` Check the proxy that ${proxy} names, and NO_PROXY.` : '';
  return new Failure(EXIT.broken, `${permission} failed (${cause.name}: ${detailOf(cause)}).${advice}`, { cause });
}

/** AWS's name for the error behind a `Failure` from `needing`. */
export function awsErrorName(error: unknown): string | undefined {
  return error instanceof Failure && error.cause instanceof Error ? error.cause.name : undefined;
}
