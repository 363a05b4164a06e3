import type { Statement } from './statement.js';

export const ACCOUNT = '111122223333';
export const REGION = 'us-east-1';

/** One region of one account. */
export interface Place {
  account: string;
  region: string;
}

export const HOME: Place = { account: ACCOUNT, region: REGION };

/** Who is behind an access key. */
export interface Identity {
  /** The name in the request log: `guard`, `terraform`, ... */
  who: string;
  /** The name of the IAM role if there is a session, and otherwise of the IAM user. */
  name: string;
  session?: string;
  /** By default the account that it is used in. */
  account?: string;
  /** IAM's path, such as `/team/`. A session's ARN leaves it out. */
  path?: string;
  /** Without one, everything is allowed that no resource's policy denies. */
  policy?: Statement[];
  /** The AWS service that makes the calls. */
  invokedBy?: string;
  console?: boolean;
}

export const OPERATOR: Identity = { who: 'operator', name: 'operator' };

export function arn(service: string, resource: string, { account, region } = HOME): string {
  return `arn:aws:${service}:${region}:${account}:${resource}`;
}

export function placeOf(resourceArn: string): Place {
  const [, , , region = '', account = ''] = resourceArn.split(':');
  return { account, region };
}

export function principalArn({ name, session, path = '/', account = ACCOUNT }: Identity): string {
  return `arn:aws:iam::${account}:${session ? 'role' : 'user'}${path}${name}`;
}

export function callerArn(identity: Identity): string {
  const { name, session, account = ACCOUNT } = identity;
  return session ? `arn:aws:sts::${account}:assumed-role/${name}/${session}` : principalArn(identity);
}

export function principalId({ session }: Identity): string {
  return session ? `AROALOCALACCOUNT00001:${session}` : 'AIDALOCALACCOUNT00001';
}
