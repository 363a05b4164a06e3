import type * as Sdk from '@aws-sdk/client-ec2';
import { AwsError } from '../aws-error.js';
import type { StoredGroup } from './group-versions.js';
import { filterOf, type Paging, pageOf } from './listing.js';
import { DEFAULT_VPC } from './network.js';
import { checkedGroupId, groupNotFound, ruleNotFound } from './refusals.js';
import { invalid, type StoredRule } from './rule.js';
import type { SecurityGroups } from './security-groups.js';
import { groupShape, ruleShape } from './shapes.js';

const POSITIONS_PER_GROUP = 1_000_000;
const MAX_ENTRIES = 100;

/** The groups that a `group-id` filter can match, without a pass over all of them. */
function candidates({ versions }: SecurityGroups, filters: Sdk.Filter[] = []): StoredGroup[] {
  const ids = filters.find(({ Name }) => Name === 'group-id')?.Values;
  if (!ids || ids.some((id) => /[*?]/.test(id))) return versions.allVisible();
  return [...new Set(ids)]
    .flatMap((id) => versions.visible(checkedGroupId(id)) ?? [])
    .sort((a, b) => a.serial - b.serial);
}

function describeGroups(groups: SecurityGroups, paging: Paging, input: Sdk.DescribeSecurityGroupsRequest): object {
  const named = [...(input.GroupIds ?? []), ...(input.GroupNames ?? []).map((name) => groups.idByName(name))].map(
    (id) => {
      const group = groups.versions.visible(checkedGroupId(id));
      if (!group) throw groupNotFound(id);
      return group;
    },
  );
  if (input.GroupIds?.length && input.MaxResults) {
    throw new AwsError('InvalidParameterCombination', 'The parameter groupIdSet cannot be used with maxResults');
  }
  const matches = filterOf<StoredGroup>(
    input.Filters,
    {
      'group-id': ({ id }) => id,
      'group-name': ({ name }) => name,
      'vpc-id': ({ vpcId }) => vpcId,
      'owner-id': ({ ownerId }) => ownerId,
      description: ({ description }) => description,
    },
    ({ tags }) => tags,
  );
  const found = (named.length > 0 ? named : candidates(groups, input.Filters)).filter(matches);
  const { items, NextToken } = pageOf(input, paging, () => found.map((group) => [group.serial, group]));
  return { SecurityGroups: items.map((group) => groupShape(group, groups.network)), NextToken };
}

function describeRules(groups: SecurityGroups, paging: Paging, input: Sdk.DescribeSecurityGroupRulesRequest): object {
  type Item = { group: StoredGroup; rule: StoredRule };
  const ids = input.SecurityGroupRuleIds ?? [];
  const matches = filterOf<Item>(
    input.Filters,
    { 'group-id': ({ group }) => group.id, 'security-group-rule-id': ({ rule }) => rule.id },
    ({ rule }) => rule.tags,
  );
  const { items, NextToken } = pageOf<Item>(input, paging, function* (start) {
    for (const group of candidates(groups, input.Filters)) {
      if ((group.serial + 1) * POSITIONS_PER_GROUP <= start) continue;
      for (const [index, rule] of group.rules.toReversed().entries()) {
        const wanted = (ids.length === 0 || ids.includes(rule.id)) && matches({ group, rule });
        if (wanted) yield [group.serial * POSITIONS_PER_GROUP + index, { group, rule }];
      }
    }
  });
  const unknown = ids.find((id) => !items.some(({ rule }) => rule.id === id));
  if (unknown) throw ruleNotFound(unknown);
  return { SecurityGroupRules: items.map(({ group, rule }) => ruleShape(group, rule, groups.network)), NextToken };
}

function describeInterfaces(
  groups: SecurityGroups,
  paging: Paging,
  input: Sdk.DescribeNetworkInterfacesRequest,
): object {
  const { interfaces } = groups.network;
  const matches = filterOf<StoredGroup>(input.Filters, { 'group-id': ({ id }) => id, 'vpc-id': ({ vpcId }) => vpcId });
  const inUse = candidates(groups, input.Filters).filter((group) => interfaces.has(group.id) && matches(group));
  const { items, NextToken } = pageOf(input, paging, () => inUse.map((group) => [group.serial, group]));
  const NetworkInterfaces = items.map(({ id, name, vpcId }) => ({
    NetworkInterfaceId: interfaces.get(id),
    VpcId: vpcId,
    Status: 'in-use',
    Groups: [{ GroupId: id, GroupName: name }],
  }));
  return { NetworkInterfaces, NextToken };
}

function describeVpcs({ network }: SecurityGroups, paging: Paging, input: Sdk.DescribeVpcsRequest): object {
  const isDefault = (id: string): string => String(id === DEFAULT_VPC);
  const matches = filterOf<string>(input.Filters, {
    'vpc-id': (id) => id,
    'is-default': isDefault,
    isDefault,
    state: () => 'available',
  });
  const ids = (input.VpcIds ?? [...network.vpcs.keys()]).filter(matches);
  const { items, NextToken } = pageOf(input, paging, () => ids.entries());
  const ipv6 = { Ipv6CidrBlock: '2001:db8:1::/56', Ipv6CidrBlockState: { State: 'associated' } };
  const Vpcs = items.map((VpcId) => ({
    VpcId,
    OwnerId: network.place.account,
    State: 'available',
    CidrBlock: '10.0.0.0/16',
    IsDefault: VpcId === DEFAULT_VPC,
    Ipv6CidrBlockAssociationSet: network.vpc(VpcId).dualStack ? [ipv6] : undefined,
  }));
  return { Vpcs, NextToken };
}

function describePrefixLists(
  { network }: SecurityGroups,
  paging: Paging,
  input: Sdk.DescribeManagedPrefixListsRequest,
): object {
  const { items, NextToken } = pageOf(input, paging, () => [...network.prefixLists].entries());
  const PrefixLists = items.map(([PrefixListId, { family, maxEntries }]) => ({
    PrefixListId,
    AddressFamily: family === 'ipv4' ? 'IPv4' : 'IPv6',
    MaxEntries: maxEntries,
  }));
  return { PrefixLists, NextToken };
}

function prefixListEntries(
  { network }: SecurityGroups,
  paging: Paging,
  input: Sdk.GetManagedPrefixListEntriesRequest,
): object {
  const { PrefixListId = '', MaxResults = MAX_ENTRIES, NextToken: token } = input;
  if (MaxResults > MAX_ENTRIES) throw invalid(`MaxResults must be at most ${MAX_ENTRIES}`);
  const { ranges } = network.prefixList(PrefixListId);
  const { items, NextToken } = pageOf({ MaxResults, NextToken: token }, paging, () => ranges.entries());
  return { Entries: items.map((Cidr) => ({ Cidr })), NextToken };
}

export const READ_ACTION = /^(Describe|Get)/;
export const WRITE_ACTION = /^(?!Describe|Get)/;

/** EC2's read actions, which take and give the SDK's shapes. */
export function reads(groups: SecurityGroups, paging: Paging): Record<string, (input: never) => object> {
  return {
    DescribeSecurityGroups: (input) => describeGroups(groups, paging, input),
    DescribeSecurityGroupRules: (input) => describeRules(groups, paging, input),
    DescribeNetworkInterfaces: (input) => describeInterfaces(groups, paging, input),
    DescribeVpcs: (input) => describeVpcs(groups, paging, input),
    DescribeManagedPrefixLists: (input) => describePrefixLists(groups, paging, input),
    GetManagedPrefixListEntries: (input) => prefixListEntries(groups, paging, input),
  };
}
