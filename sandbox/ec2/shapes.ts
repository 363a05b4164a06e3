import type {
  IpPermission,
  SecurityGroup,
  SecurityGroupRule,
  SecurityGroupRuleRequest,
  Tag,
  UserIdGroupPair,
} from '@aws-sdk/client-ec2';
import { arn } from '../identity.js';
import type { StoredGroup } from './group-versions.js';
import type { Network } from './network.js';
import { type Direction, hasPorts, peerKind, type RuleSpec, type StoredRule, type Tags } from './rule.js';

// Between the model's rules and the shapes of EC2's API.

export function tagList(tags: Tags = {}): Tag[] {
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}

export function tagsOf(list: Tag[] = []): Tags {
  return Object.fromEntries(list.map(({ Key, Value }) => [Key, Value ?? '']));
}

/** Rules with the same protocol and ports share one permission. */
export function permissionsOf(
  rules: readonly RuleSpec[],
  pairOf = ({ peer, account }: RuleSpec): UserIdGroupPair => ({ UserId: account, GroupId: peer }),
): IpPermission[] {
  const merged = new Map<string, IpPermission>();
  for (const rule of rules) {
    const { protocol: IpProtocol, fromPort: FromPort, toPort: ToPort, peer, description: Description } = rule;
    const key = `${IpProtocol} ${FromPort} ${ToPort}`;
    const permission = merged.get(key) ?? {
      IpProtocol,
      FromPort,
      ToPort,
      UserIdGroupPairs: [],
      IpRanges: [],
      Ipv6Ranges: [],
      PrefixListIds: [],
    };
    merged.set(key, permission);
    const kind = peerKind(peer);
    if (kind === 'ipv4') permission.IpRanges?.push({ CidrIp: peer, Description });
    else if (kind === 'ipv6') permission.Ipv6Ranges?.push({ CidrIpv6: peer, Description });
    else if (kind === 'prefix-list') permission.PrefixListIds?.push({ PrefixListId: peer, Description });
    else permission.UserIdGroupPairs?.push({ ...pairOf(rule), Description });
  }
  return [...merged.values()];
}

export function specsOf(permissions: readonly IpPermission[], idByName: (name: string) => string): RuleSpec[] {
  return permissions.flatMap((permission) => {
    const spec = (peer = '', description?: string, account?: string): RuleSpec => ({
      protocol: permission.IpProtocol ?? '',
      fromPort: permission.FromPort,
      toPort: permission.ToPort,
      peer,
      description,
      account,
    });
    const { IpRanges = [], Ipv6Ranges = [], PrefixListIds = [], UserIdGroupPairs = [] } = permission;
    return [
      ...IpRanges.map((range) => spec(range.CidrIp, range.Description)),
      ...Ipv6Ranges.map((range) => spec(range.CidrIpv6, range.Description)),
      ...PrefixListIds.map((list) => spec(list.PrefixListId, list.Description)),
      ...UserIdGroupPairs.map((pair) =>
        spec(pair.GroupId ?? idByName(pair.GroupName ?? ''), pair.Description, pair.UserId),
      ),
    ];
  });
}

function referenceTo(GroupId: string, network: Network): UserIdGroupPair {
  const peered = network.peeredGroups.get(GroupId);
  if (!peered) return { UserId: network.place.account, GroupId };
  return {
    UserId: peered.active ? peered.account : undefined,
    GroupId,
    VpcId: peered.vpcId,
    VpcPeeringConnectionId: peered.peeringId,
    PeeringStatus: peered.active ? 'active' : 'deleted',
  };
}

export function groupShape(group: StoredGroup, network: Network): SecurityGroup {
  const permissions = (direction: Direction): IpPermission[] =>
    permissionsOf(
      // EC2 does not read rules back in the order in which they were written.
      group.rules.filter((rule) => rule.direction === direction).reverse(),
      ({ peer }) => referenceTo(peer, network),
    ).map((one) => (hasPorts(one.IpProtocol ?? '') ? one : { ...one, FromPort: undefined, ToPort: undefined }));
  return {
    OwnerId: group.ownerId,
    GroupId: group.id,
    GroupName: group.name,
    Description: group.description,
    VpcId: group.vpcId,
    SecurityGroupArn: arn('ec2', `security-group/${group.id}`, network.place),
    IpPermissions: permissions('ingress'),
    IpPermissionsEgress: permissions('egress'),
    Tags: Object.keys(group.tags).length > 0 ? tagList(group.tags) : undefined,
  };
}

/** The name of each kind of peer in a Modify request and in a Revoke's answer. */
export const PEER_FIELDS = {
  ipv4: 'CidrIpv4',
  ipv6: 'CidrIpv6',
  'prefix-list': 'PrefixListId',
  group: 'ReferencedGroupId',
} as const;

export function flatRule({ protocol, fromPort, toPort, peer, description }: RuleSpec): SecurityGroupRuleRequest {
  const flat: SecurityGroupRuleRequest = {
    IpProtocol: protocol,
    FromPort: fromPort,
    ToPort: toPort,
    Description: description,
  };
  flat[PEER_FIELDS[peerKind(peer)]] = peer;
  return flat;
}

export function revokedShape(groupId: string, rule: StoredRule): SecurityGroupRule {
  return { GroupId: groupId, SecurityGroupRuleId: rule.id, IsEgress: rule.direction === 'egress', ...flatRule(rule) };
}

export function ruleShape(group: StoredGroup, rule: StoredRule, network: Network): SecurityGroupRule {
  const reference = peerKind(rule.peer) === 'group' && {
    ReferencedGroupId: undefined,
    ReferencedGroupInfo: referenceTo(rule.peer, network),
  };
  return {
    GroupOwnerId: group.ownerId,
    ...revokedShape(group.id, rule),
    ...reference,
    Tags: tagList(rule.tags),
    SecurityGroupRuleArn: arn('ec2', `security-group-rule/${rule.id}`, network.place),
  };
}
