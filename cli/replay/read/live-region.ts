import { type EC2Client, paginateDescribeNetworkInterfaces, paginateDescribeVpcs } from '@aws-sdk/client-ec2';
import pMap from 'p-map';
import type { Past } from '../../../core/replay/past.js';
import type { Group } from '../../../core/rules/group.js';
import type { Rule } from '../../../core/rules/rule.js';
import { ec2Reads, LARGEST_PAGE } from '../../../functions/aws/ec2-reads.js';
import { needing, noneIfRefused } from '../../aws-access.js';
import { groupsInUse, vpcsById } from './network.js';

// What EC2 says of the region now. Each of these throws `Failure`.

const LISTS_AT_ONCE = 4;

export async function liveGroups(client: EC2Client): Promise<Group[]> {
  const ec2 = ec2Reads(client, client);
  const groups: Group[] = [];
  for (const page of await needing(
    'ec2:DescribeSecurityGroups',
    collected(ec2.groupPages(), (each) => [each]),
  )) {
    groups.push(...(await needing('ec2:DescribeSecurityGroupRules', ec2.withRuleDetails(page))));
  }
  return groups;
}

export async function liveInUse(client: EC2Client): Promise<Set<string>> {
  // An account can hide the interfaces that AWS services manage.
  const pages = paginateDescribeNetworkInterfaces(
    { client, pageSize: LARGEST_PAGE },
    { IncludeManagedResources: true },
  );
  const ids = collected(pages, ({ NetworkInterfaces = [] }) => groupsInUse(NetworkInterfaces));
  return new Set(await needing('ec2:DescribeNetworkInterfaces', ids));
}

export async function liveVpcs(client: EC2Client): Promise<Past['vpcs']> {
  const vpcs = collected(paginateDescribeVpcs({ client, pageSize: LARGEST_PAGE }, {}), ({ Vpcs = [] }) => Vpcs);
  return vpcsById(await needing('ec2:DescribeVpcs', vpcs));
}

/** The lists that these rules name, without those that are gone or may not be read. */
export async function livePrefixLists(client: EC2Client, rules: readonly Rule[]): Promise<Past['prefixLists']> {
  const ec2 = ec2Reads(client, client);
  const ids = new Set(rules.flatMap(({ peer }) => (peer.kind === 'prefix-list' ? peer.id : [])));
  const read = (id: string): Promise<[string, string[]][]> =>
    needing('ec2:GetManagedPrefixListEntries', ec2.prefixListRanges(id)).then(
      (ranges) => [[id, ranges]],
      noneIfRefused,
    );
  return new Map((await pMap(ids, read, { concurrency: LISTS_AT_ONCE })).flat());
}

async function collected<Page, Item>(pages: AsyncIterable<Page>, itemsOf: (page: Page) => Item[]): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages) items.push(...itemsOf(page));
  return items;
}
