import type { IpPermission, SecurityGroup, SecurityGroupRule, Tag, Vpc } from '@aws-sdk/client-ec2';
import { groupBy } from '../../core/group-by.js';
import { canonicalRule, hasPorts, isIcmp, type RuleSpelling } from '../../core/rules/canonical.js';
import { parseRange } from '../../core/rules/cidr.js';
import type { Group } from '../../core/rules/group.js';
import type { Direction, Peer, Rule, Tags } from '../../core/rules/rule.js';

/** A group from DescribeSecurityGroups, whose rules have neither ids nor tags. */
export function groupFromEc2(group: SecurityGroup): Group {
  const spellings = [
    ...(group.IpPermissions ?? []).flatMap((permission) => splitPermission(permission, 'ingress')),
    ...(group.IpPermissionsEgress ?? []).flatMap((permission) => splitPermission(permission, 'egress')),
  ];
  return {
    id: group.GroupId ?? '',
    name: group.GroupName ?? '',
    vpcId: group.VpcId,
    ownerId: group.OwnerId,
    tags: tagsFromEc2(group.Tags),
    rules: spellings.map(canonicalRule),
  };
}

/** EC2 merges every peer of the same traffic into one permission. Here each peer is a rule. */
export function splitPermission(permission: IpPermission, direction: Direction): RuleSpelling[] {
  const { protocol, fromPort, toPort } = trafficFromEc2(permission);
  const spell = (peer: Peer, description: string | undefined): RuleSpelling => ({
    direction,
    protocol,
    fromPort,
    toPort,
    peer,
    description,
  });
  return [
    ...(permission.IpRanges ?? []).map((r) => spell({ kind: 'ipv4', cidr: r.CidrIp ?? '' }, r.Description)),
    ...(permission.Ipv6Ranges ?? []).map((r) => spell({ kind: 'ipv6', cidr: r.CidrIpv6 ?? '' }, r.Description)),
    ...(permission.PrefixListIds ?? []).map((l) =>
      spell({ kind: 'prefix-list', id: l.PrefixListId ?? '' }, l.Description),
    ),
    ...(permission.UserIdGroupPairs ?? []).map((g) =>
      spell({ kind: 'group', id: g.GroupId ?? g.GroupName ?? '', account: g.UserId }, g.Description),
    ),
  ];
}

/** A rule from DescribeSecurityGroupRules, or from the reply to an Authorize. */
export function ruleFromEc2(rule: SecurityGroupRule): Rule {
  return canonicalRule({
    direction: rule.IsEgress ? 'egress' : 'ingress',
    ...trafficFromEc2(rule),
    peer: peerFromEc2(rule),
    description: rule.Description,
    tags: tagsFromEc2(rule.Tags),
    id: rule.SecurityGroupRuleId,
  });
}

export function vpcRangesFromEc2({
  CidrBlock,
  CidrBlockAssociationSet: v4 = [],
  Ipv6CidrBlockAssociationSet: v6 = [],
}: Vpc): string[] {
  const blocks = [
    CidrBlock,
    ...v4.filter((block) => block.CidrBlockState?.State === 'associated').map((block) => block.CidrBlock),
    ...v6.filter((block) => block.Ipv6CidrBlockState?.State === 'associated').map((block) => block.Ipv6CidrBlock),
  ];
  return blocks.flatMap((block = '') => parseRange(block)?.cidr ?? []);
}

/** Rules of one direction as the permissions of a request, with peers merged to keep it small. */
export function toPermissions(rules: readonly Rule[]): IpPermission[] {
  const byTraffic = groupBy(rules, ({ protocol, fromPort, toPort }) => `${protocol} ${fromPort} ${toPort}`);
  return [...byTraffic.values()].map((sameTraffic) => {
    const permission: IpPermission = {};
    for (const rule of sameTraffic) addTo(permission, rule);
    return permission;
  });
}

function addTo(permission: IpPermission, { protocol, fromPort, toPort, peer, description }: Rule): void {
  permission.IpProtocol = protocol;
  if (hasPorts(protocol) || isIcmp(protocol)) Object.assign(permission, { FromPort: fromPort, ToPort: toPort });
  const described = description ? { Description: description } : {};
  if (peer.kind === 'group') {
    permission.UserIdGroupPairs ??= [];
    permission.UserIdGroupPairs.push({ GroupId: peer.id, UserId: peer.account, ...described });
  } else if (peer.kind === 'prefix-list') {
    permission.PrefixListIds ??= [];
    permission.PrefixListIds.push({ PrefixListId: peer.id, ...described });
  } else if (peer.kind === 'ipv6') {
    permission.Ipv6Ranges ??= [];
    permission.Ipv6Ranges.push({ CidrIpv6: peer.cidr, ...described });
  } else {
    permission.IpRanges ??= [];
    permission.IpRanges.push({ CidrIp: peer.cidr, ...described });
  }
}

/** In a read, -1 is an open end of a port range. Refusing it would leave the whole group unread. */
function trafficFromEc2({
  IpProtocol: protocol,
  FromPort: fromPort,
  ToPort: toPort,
}: IpPermission | SecurityGroupRule): Pick<RuleSpelling, 'protocol' | 'fromPort' | 'toPort'> {
  if (!hasPorts(protocol ?? '')) return { protocol, fromPort, toPort };
  return { protocol, fromPort: fromPort === -1 ? 0 : fromPort, toPort: toPort === -1 ? 65535 : toPort };
}

function peerFromEc2({ CidrIpv4, CidrIpv6, PrefixListId, ReferencedGroupInfo: group }: SecurityGroupRule): Peer {
  if (group?.GroupId) return { kind: 'group', id: group.GroupId, account: group.UserId };
  if (PrefixListId) return { kind: 'prefix-list', id: PrefixListId };
  return CidrIpv6 ? { kind: 'ipv6', cidr: CidrIpv6 } : { kind: 'ipv4', cidr: CidrIpv4 ?? '' };
}

function tagsFromEc2(tags: Tag[] = []): Tags {
  return Object.fromEntries(tags.map((tag) => [tag.Key ?? '', tag.Value ?? '']));
}
