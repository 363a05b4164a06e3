import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { operatorRoleName } from '../core/hub-names.js';
import { MINUTE } from '../core/time.js';
import { type AwsAccess, awsErrorName, needing, ownAccess } from './aws-access.js';
import { EXIT, Failure } from './failure.js';
import { callerIdentity } from './identity.js';

export interface AccessOptions {
  profile?: string;
  account?: string;
  region?: string;
}

type Credentials = { accessKeyId: string; secretAccessKey: string; sessionToken?: string; expiration?: Date };

/** `run` may outlast the role's session of an hour. */
const RENEW_BEFORE = 5 * MINUTE;

/**
 * The user's own credentials, or with `--account` those of that member's operator role. Someone who is signed in to
 * that very account goes on as they are, so an alert's line works for them too. With `isRoleEnough`, even they try the
 * role first: the hub's account may be a member, and its operators may have no other right there.
 */
export async function awsAccess({ account, ...options }: AccessOptions, isRoleEnough = false): Promise<AwsAccess> {
  const own = await ownAccess(options);
  if (account === undefined) return own;
  const operator = await callerIdentity(own);
  const [, partition, , , ownAccount] = operator.split(':');
  if (ownAccount === account && !isRoleEnough) return own;
  const role = `arn:${partition}:iam::${account}:role/${operatorRoleName(own.region)}`;

  let latest: Credentials | undefined;
  const credentials = async (): Promise<Credentials> => {
    if (!latest || Number(latest.expiration) < Date.now() + RENEW_BEFORE) latest = await assume(own, role, operator);
    return latest;
  };
  try {
    await credentials();
    return { ...own, credentials, member: { account, operator } };
  } catch (cause) {
    if (awsErrorName(cause) !== 'AccessDenied') throw cause;
    if (ownAccount === account) return own;
    // STS gives the same answer for a role that does not exist.
    const advice = `Check that the account has an install in ${own.region}, that organization.operators names your role, and that you are allowed sts:AssumeRole.`;
    throw new Failure(EXIT.noAccess, `These credentials may not assume ${role}. ${advice}`, { cause });
  }
}

async function assume(access: AwsAccess, RoleArn: string, operator: string): Promise<Credentials> {
  // The member's CloudTrail shows this name.
  const RoleSessionName = `sg-guardrail-${operator.split('/').at(-1)}`.replace(/[^\w+=,.@-]/g, '-').slice(0, 64);
  const request = new AssumeRoleCommand({ RoleArn, RoleSessionName });
  const { Credentials: given } = await needing('sts:AssumeRole', new STSClient(access).send(request));
  return {
    accessKeyId: given?.AccessKeyId ?? '',
    secretAccessKey: given?.SecretAccessKey ?? '',
    sessionToken: given?.SessionToken,
    expiration: given?.Expiration,
  };
}
