import {
  DescribeSecurityGroupsCommand,
  type EC2Client,
  paginateDescribeNetworkInterfaces,
  paginateDescribeSecurityGroupRules,
  paginateDescribeSecurityGroups,
  paginateDescribeVpcs,
  paginateGetManagedPrefixListEntries,
  type SecurityGroup,
} from '@aws-sdk/client-ec2';
import { parseRange } from '../../core/rules/cidr.js';
import { hash } from '../../core/rules/fingerprint.js';
import type { Rule } from '../../core/rules/rule.js';
import { MINUTE } from '../../core/time.js';
import type { Ec2, ListedGroup } from '../ports.js';
import { throwRefusal } from './ec2-refusal.js';
import { groupFromEc2, ruleFromEc2, vpcRangesFromEc2 } from './ec2-shapes.js';
import { undefinedOn } from './sdk-error.js';

/** As many as one filter takes, so that the rules of a page can be asked for together. */
const GROUPS_PER_PAGE = 200;
export const LARGEST_PAGE = 1000;
const ENTRIES_PER_PAGE = 100;

const ifNoSuchGroup = undefinedOn('InvalidGroup.NotFound', 'InvalidGroupId.Malformed');

/** `client` reads single groups, and `pagingClient` the whole region. */
export function ec2Reads(client: EC2Client, pagingClient: EC2Client): Omit<Ec2, 'authorize' | 'revoke' | 'redescribe'> {
  const vpcs = keptForAMinute(() => rangesByVpc(client));
  async function rules(groupId: string): Promise<Rule[]> {
    const byGroup = await rulesByGroup(client, [groupId]).catch(ifNoSuchGroup);
    return byGroup?.get(groupId) ?? [];
  }

  return {
    rules,

    async group(groupId) {
      const [reply, detailed] = await Promise.all([
        client.send(new DescribeSecurityGroupsCommand({ GroupIds: [groupId] })).catch(ifNoSuchGroup),
        rules(groupId),
      ]);
      const [group] = reply?.SecurityGroups ?? [];
      return group && { ...groupFromEc2(group), rules: detailed };
    },

    async groupIdByName(name) {
      // Unlike the group-name filter, GroupNames looks only in the default VPC and knows no wildcards.
      const reply = await client
        .send(new DescribeSecurityGroupsCommand({ GroupNames: [name] }))
        .catch(ifNoSuchGroup)
        .catch(undefinedOn('VPCIdNotSpecified', 'InvalidParameterValue', 'InvalidCharacter'));
      return reply?.SecurityGroups?.[0]?.GroupId;
    },

    async *groupPages() {
      for await (const page of paginateDescribeSecurityGroups(
        { client: pagingClient, pageSize: GROUPS_PER_PAGE },
        {},
      )) {
        if (page.SecurityGroups?.length) yield page.SecurityGroups.map(listedGroup);
      }
    },

    async withRuleDetails(groups) {
      // A filter without values would read the whole region.
      if (groups.length === 0) return [];
      const ids = groups.map(({ id }) => id);
      const byGroup = await rulesByGroup(pagingClient, ids);
      return groups.map(({ id, name, vpcId, ownerId, tags }) => ({
        id,
        name,
        vpcId,
        ownerId,
        tags,
        rules: byGroup.get(id) ?? [],
      }));
    },

    async isInUse(groupId) {
      const Filters = [{ Name: 'group-id', Values: [groupId] }];
      for await (const page of paginateDescribeNetworkInterfaces(
        { client, pageSize: LARGEST_PAGE },
        // An account can hide the interfaces that AWS services manage, and a database's may be one of those.
        { Filters, IncludeManagedResources: true },
      )) {
        if (page.NetworkInterfaces?.length) return true;
      }
      return false;
    },

    dualStackVpcs: async () => {
      const all = [...(await vpcs())];
      return new Set(all.flatMap(([id, ranges]) => (ranges.some((range) => range.includes(':')) ? id : [])));
    },
    vpcRanges: async (vpcId) => (await vpcs()).get(vpcId) ?? [],

    prefixListRanges: (id) => prefixListRanges(client, id).catch(throwRefusal),
  };
}

/** Making rules canonical costs half as much again as reading them, so it waits until someone asks for them. */
function listedGroup(group: SecurityGroup): ListedGroup {
  const { IpPermissions, IpPermissionsEgress, ...about } = group;
  let rules: Rule[] | undefined;
  return {
    ...groupFromEc2(about),
    listing: hash(JSON.stringify([IpPermissions, IpPermissionsEgress])),
    get rules(): Rule[] {
      rules ??= groupFromEc2(group).rules;
      return rules;
    },
  };
}

async function rulesByGroup(client: EC2Client, groupIds: string[]): Promise<Map<string | undefined, Rule[]>> {
  const byGroup = new Map<string | undefined, Rule[]>(groupIds.map((id) => [id, []]));
  const Filters = [{ Name: 'group-id', Values: groupIds }];
  for await (const page of paginateDescribeSecurityGroupRules({ client, pageSize: LARGEST_PAGE }, { Filters })) {
    for (const rule of page.SecurityGroupRules ?? []) byGroup.get(rule.GroupId)?.push(ruleFromEc2(rule));
  }
  return byGroup;
}

async function rangesByVpc(client: EC2Client): Promise<Map<string, string[]>> {
  const byVpc = new Map<string, string[]>();
  for await (const page of paginateDescribeVpcs({ client, pageSize: LARGEST_PAGE }, {})) {
    for (const vpc of page.Vpcs ?? []) byVpc.set(vpc.VpcId ?? '', vpcRangesFromEc2(vpc));
  }
  return byVpc;
}

async function prefixListRanges(client: EC2Client, PrefixListId: string): Promise<string[]> {
  const ranges: string[] = [];
  for await (const page of paginateGetManagedPrefixListEntries(
    { client, pageSize: ENTRIES_PER_PAGE },
    { PrefixListId },
  )) {
    ranges.push(...(page.Entries ?? []).flatMap(({ Cidr = '' }) => parseRange(Cidr)?.cidr ?? []));
  }
  return ranges;
}

/** Callers that come together share one read. A failure is not kept. */
function keptForAMinute<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let kept: { value: Promise<Value>; at: number } | undefined;
  return () => {
    if (kept && Math.abs(Date.now() - kept.at) < MINUTE) return kept.value;
    const value = read().catch((error: unknown) => {
      kept = undefined;
      throw error;
    });
    kept = { value, at: Date.now() };
    return value;
  };
}
