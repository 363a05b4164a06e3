import { randomBytes } from 'node:crypto';
import type { AssumeRoleRequest } from '@aws-sdk/client-sts';
import { AwsError } from '../aws-error.js';
import type { Clock } from '../clock.js';
import type { Need } from '../iam.js';
import { callerArn, type Identity, principalId } from '../identity.js';
import { admits, type ResourceStatement } from '../resource-policies.js';
import { type Call, notAuthorized, type Service } from './service.js';

export interface Role extends Pick<Identity, 'name' | 'path' | 'account' | 'policy'> {
  trust: Omit<ResourceStatement, 'Resource'>[];
}

const SESSION_MS = 3_600_000;

/** The credentials and roles of every account. */
export class Sts implements Service {
  /** By access key. Any other key is the operator's, an administrator of the default account. */
  readonly identities = new Map<string, Identity>();
  /** By ARN. */
  readonly roles = new Map<string, Role>();

  constructor(private readonly clock: Clock) {}

  readonly actions = {
    GetCallerIdentity: (_input: object, { identity }: Call): object => ({
      Account: identity.account,
      Arn: callerArn(identity),
      UserId: principalId(identity),
    }),

    AssumeRole: ({ RoleArn = '', RoleSessionName: session = '' }: AssumeRoleRequest, call: Call): object => {
      if (!/^[\w+=,.@-]{2,64}$/.test(session))
        throw new AwsError('ValidationError', 'The roleSessionName is not valid.');
      const need = { action: 'sts:AssumeRole', resource: RoleArn };
      const role = this.roles.get(RoleArn);
      const trust = role?.trust.map((statement) => ({ ...statement, Resource: RoleArn })) ?? [];
      // STS does not tell a role that is missing from one that refuses.
      if (!role || !admits(trust, call.identity, need)) throw notAuthorized(call, need);
      const assumed = { ...role, who: call.identity.who, session };
      const AccessKeyId = `ASIASESSION${randomBytes(5).toString('hex').toUpperCase()}`;
      this.identities.set(AccessKeyId, assumed);
      // The caller's SDK compares this with its own clock.
      const Expiration = new Date(Math.max(this.clock.now(), Date.now()) + SESSION_MS).toISOString();
      return {
        Credentials: { AccessKeyId, SecretAccessKey: 'local', SessionToken: 'local', Expiration },
        AssumedRoleUser: { Arn: callerArn(assumed), AssumedRoleId: principalId(assumed) },
      };
    },
  };

  needs({ action, input }: Call): Need[] {
    return action === 'AssumeRole' ? [{ action: 'sts:AssumeRole', resource: String(input.RoleArn) }] : [];
  }
}
