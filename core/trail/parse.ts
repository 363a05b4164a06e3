import { GROUP_ID } from '../rules/group.js';
import type { Direction } from '../rules/rule.js';
import type { Call, GroupReference, Ignored, NewGroup, TrailEvent, WatchedCall } from './call.js';
import { callRules, type Exchange } from './call-rules.js';
import { callerOf } from './caller.js';
import { unwrap } from './envelope.js';
import { callResult } from './error-codes.js';
import { MalformedEvent, readField } from './malformed-event.js';
import {
  headingSchema,
  type Request,
  recordSchema,
  requestSchema,
  responseSchema,
  text,
  wrappedRequestSchema,
} from './shapes.js';

export { MalformedEvent };

const KINDS = new Map<string, Call['kind']>([
  ['AuthorizeSecurityGroupIngress', 'authorize'],
  ['AuthorizeSecurityGroupEgress', 'authorize'],
  ['RevokeSecurityGroupIngress', 'revoke'],
  ['RevokeSecurityGroupEgress', 'revoke'],
  ['ModifySecurityGroupRules', 'modify'],
  ['UpdateSecurityGroupRuleDescriptionsIngress', 'redescribe'],
  ['UpdateSecurityGroupRuleDescriptionsEgress', 'redescribe'],
  ['CreateSecurityGroup', 'create'],
  ['DeleteSecurityGroup', 'delete'],
]);
const LONGEST_GROUP_NAME = 255;

/** The calls that change a security group, by CloudTrail's `eventName`. */
export const WATCHED_CALLS = [...KINDS.keys()];

/** An event as the guard needs it: a call about no group is of no use. Throws `MalformedEvent`. */
export function parseTrailEvent(value: unknown): TrailEvent {
  const watched = parseWatchedCall(value);
  if (!('call' in watched)) return watched;
  const { account, region, group, call } = watched;
  return 'unknown' in group ? ignored(group.unknown) : { kind: 'call', account, region, group, call };
}

/** Reads an EventBridge event or a bare CloudTrail record, also inside an SNS notification. Throws `MalformedEvent`. */
export function parseWatchedCall(value: unknown): WatchedCall | Ignored {
  const unwrapped = unwrap(value);
  if (!unwrapped) return ignored('The event is not about an API call.');
  const { prefix } = unwrapped;
  const { eventSource, eventName } = readField(headingSchema, unwrapped.record, prefix);
  const kind = eventSource === 'ec2.amazonaws.com' ? KINDS.get(eventName) : undefined;
  if (!kind) return ignored('The call does not change a security group.');

  const record = readField(recordSchema, unwrapped.record, prefix);
  const outcome = callResult(record.errorCode, record.errorMessage);
  const succeeded = outcome.result === 'ok';
  const direction: Direction = eventName.endsWith('Egress') ? 'egress' : 'ingress';
  const place = `${prefix}requestParameters`;
  const parameters = record.requestParameters;
  const wrapper = `${eventName}Request`;
  const exchange: Exchange = {
    kind,
    direction,
    succeeded,
    place,
    request: readField(requestSchema, parameters ?? {}, `${place}.`),
    wrapped: readField(wrappedRequestSchema, parameters?.[wrapper], `${place}.${wrapper}.`),
    response: readField(responseSchema, record.responseElements, `${prefix}responseElements.`),
  };

  const group = groupOf(exchange);
  if (!group && succeeded && !isLeftOut(kind === 'create' ? record.responseElements : parameters)) {
    const field = kind === 'create' ? `${prefix}responseElements` : place;
    throw new MalformedEvent(`${field}.${kind === 'modify' ? `${wrapper}.GroupId` : 'groupId'} is missing`);
  }
  return {
    account: unwrapped.account ?? record.recipientAccountId ?? undefined,
    region: unwrapped.region ?? record.awsRegion ?? undefined,
    group: checkedGroup(group, succeeded),
    newGroup: kind === 'create' ? newGroupOf(exchange.request) : undefined,
    call: {
      id: record.eventID,
      at: Date.parse(record.eventTime),
      kind,
      caller: callerOf(record),
      ...outcome,
      ...callRules(exchange),
    },
  };
}

function checkedGroup(group: GroupReference | undefined, succeeded: boolean): WatchedCall['group'] {
  if (!group && succeeded) return { unknown: 'CloudTrail left out the part of the call that names the group.' };
  if (!group) return { unknown: 'The call failed, and names no group that could exist.' };
  const isPossible = 'id' in group ? GROUP_ID.test(group.id) : group.name.length <= LONGEST_GROUP_NAME;
  return isPossible ? group : { unknown: 'No group can have the id or name that the call gave.' };
}

function newGroupOf({ groupName, vpcId, tagSpecificationSet }: Request): NewGroup {
  const tags = (tagSpecificationSet?.items ?? []).flatMap((specification) => specification.tags ?? []);
  return {
    name: text(groupName).slice(0, LONGEST_GROUP_NAME),
    vpcId: text(vpcId) || undefined,
    tags: Object.fromEntries(tags.map(({ key, value }) => [text(key), text(value)])),
  };
}

function groupOf({ kind, request, wrapped, response }: Exchange): GroupReference | undefined {
  const changed = response?.securityGroupRuleSet ?? response?.revokedSecurityGroupRuleSet;
  const id = text(request.groupId || wrapped?.GroupId || response?.groupId || changed?.items?.[0]?.groupId);
  if (id) return { id };
  // A new group's name says nothing: it may be in any VPC.
  const name = kind === 'create' ? '' : text(request.groupName || wrapped?.GroupName);
  return name ? { name } : undefined;
}

/** Above 100 KB, CloudTrail logs nothing, or a stand-in that says so. */
function isLeftOut(part: unknown): boolean {
  return !part || Object.hasOwn(part, 'omitted');
}

function ignored(why: string): Ignored {
  return { kind: 'ignored', why };
}
