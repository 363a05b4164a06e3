import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { type AwsAccess, needing } from './aws-access.js';

/** The ARN of the user or role session that signs our requests. */
export async function callerIdentity(access: AwsAccess, maxAttempts?: number): Promise<string> {
  const client = new STSClient({ ...access, maxAttempts });
  return (await needing('sts:GetCallerIdentity', client.send(new GetCallerIdentityCommand()))).Arn ?? '';
}
