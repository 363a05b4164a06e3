import { randomUUID } from 'node:crypto';
import type { ModifySecurityGroupRulesRequest } from '@aws-sdk/client-ec2';
import { AwsError } from '../aws-error.js';
import { type BusEvent, busEvent } from '../bus-event.js';
import { ACCOUNT, callerArn, HOME, type Identity, principalArn, principalId } from '../identity.js';
import { wireName } from './wire-names.js';

/** A write to EC2, in the SDK's shapes. */
interface Ec2Write {
  action: string;
  input: object;
  identity: Identity;
  userAgent: string;
}

const NO_PEERS = { UserIdGroupPairs: [], IpRanges: [], Ipv6Ranges: [], PrefixListIds: [] };

function recorded(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? { items: value.map(recorded) } : {};
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => recordedMember(name, member, value)));
}

function recordedMember(name: string, member: unknown, parent: object): [string, unknown] {
  if (name === 'Return') return ['_return', member];
  if (name === 'Tags' && 'ResourceType' in parent) return ['tags', (member as object[]).map(recorded)];
  if (name === 'IpPermissions')
    return ['ipPermissions', recorded((member as object[]).map((one) => ({ ...NO_PEERS, ...one })))];
  if (name === 'SecurityGroupRuleIds') {
    return [
      'securityGroupRuleIds',
      recorded((member as string[]).map((SecurityGroupRuleId) => ({ SecurityGroupRuleId }))),
    ];
  }
  return [wireName(name, parent), recorded(member)];
}

function requestParameters({ action, input }: Ec2Write): unknown {
  if (action !== 'ModifySecurityGroupRules') {
    return recorded(/^(Authorize|Revoke)/.test(action) ? { IpPermissions: [], ...input } : input);
  }
  const { GroupId, SecurityGroupRules = [] } = input as ModifySecurityGroupRulesRequest;
  const rules = SecurityGroupRules.map((rule, index) => ({ ...rule, tag: index + 1 }));
  return { ModifySecurityGroupRulesRequest: { GroupId, SecurityGroupRule: rules.length === 1 ? rules[0] : rules } };
}

function responseElements(action: string, output: object, requestId: string): unknown {
  return action === 'ModifySecurityGroupRules'
    ? { ModifySecurityGroupRulesResponse: { requestId, return: true } }
    : recorded({ requestId, ...output });
}

function unlessTooLarge(part: unknown, what: string): unknown {
  const originalSize = JSON.stringify(part).length;
  return originalSize > 100 * 1024 ? { omitted: 'true', originalSize, reason: `${what} too large` } : part;
}

function userIdentity(identity: Identity): object {
  const { name: userName, session, invokedBy, account: accountId = ACCOUNT } = identity;
  const common = { principalId: principalId(identity), arn: callerArn(identity), accountId, invokedBy };
  if (!session) return { type: 'IAMUser', ...common, userName };
  const sessionIssuer = { type: 'Role', arn: principalArn(identity), accountId, userName };
  return { type: 'AssumedRole', ...common, sessionContext: { sessionIssuer } };
}

/** The EventBridge event for a write, whether it succeeded or not. */
export function trailEvent(write: Ec2Write, result: object | AwsError, at: number, place = HOME): BusEvent {
  const { action, identity } = write;
  const requestID = randomUUID();
  const outcome =
    result instanceof AwsError
      ? {
          errorCode: `${result.status >= 500 && result.code !== 'RequestLimitExceeded' ? 'Server' : 'Client'}.${result.code}`,
          errorMessage: result.message,
          responseElements: null,
        }
      : { responseElements: unlessTooLarge(responseElements(action, result, requestID), 'responseElements') };
  const event = busEvent('aws.ec2', 'AWS API Call via CloudTrail', at, place);
  const detail = {
    eventVersion: '1.11',
    userIdentity: userIdentity(identity),
    eventTime: event.time,
    eventSource: 'ec2.amazonaws.com',
    eventName: action,
    awsRegion: place.region,
    sourceIPAddress: identity.invokedBy ?? '192.0.2.10',
    userAgent: identity.invokedBy ?? write.userAgent.slice(0, 1024),
    requestParameters: unlessTooLarge(requestParameters(write), 'requestParameters'),
    ...outcome,
    requestID,
    eventID: randomUUID(),
    readOnly: false,
    eventType: 'AwsApiCall',
    managementEvent: true,
    recipientAccountId: place.account,
    eventCategory: 'Management',
    sessionCredentialFromConsole: identity.console ? 'true' : undefined,
  };
  return { ...event, detail: JSON.parse(JSON.stringify(detail)) };
}
