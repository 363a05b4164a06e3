import { EC2Client, type ManagedPrefixList, paginateDescribeManagedPrefixLists } from '@aws-sdk/client-ec2';
import pMap from 'p-map';
import { rulesOf } from '../../../core/model/known-rules.js';
import { inDirection, peerKey } from '../../../core/rules/rule.js';
import { ec2Reads } from '../../../functions/aws/ec2-reads.js';
import { type AccessOptions, awsAccess } from '../../account-access.js';
import { needing, noneIfRefused } from '../../aws-access.js';
import { ALWAYS, NEVER } from '../condition.js';
import type { Reading, Sighting } from '../model.js';
import { existingGroups, type Input, isRealId, type PrefixList } from '../model.js';
import { listed, listedPrefixList } from './describe.js';

const LISTS_AT_ONCE = 4;

/** Every group of one region, and the prefix lists that they or the other inputs name. Throws `Failure`. */
export async function readLive(options: AccessOptions, others: Reading[]): Promise<Input> {
  const access = await awsAccess(options);
  const client = new EC2Client({ ...access, maxAttempts: 8 });
  const ec2 = ec2Reads(client, client);
  const file = `live:${access.region}`;

  const listGroups = async (): Promise<Sighting[]> => {
    const sightings: Sighting[] = [];
    for await (const page of ec2.groupPages()) {
      sightings.push(
        ...page.map(({ rules, ...info }) => ({ ...listed(info, file, rules, (rule) => rule), info, complete: true })),
      );
    }
    return sightings;
  };
  const sightings = await needing('ec2:DescribeSecurityGroups', listGroups());
  const dualStack = await needing('ec2:DescribeVpcs', ec2.dualStackVpcs());
  const ids = new Set([...dualStack, ...sightings.flatMap(({ info }) => info?.vpcId ?? [])]);
  const vpcs = [...ids].map((id) => ({ id, file, dualStack: dualStack.has(id) ? ALWAYS : NEVER }));
  const prefixLists = await readLists(client, [...sightings, ...others.flatMap((other) => other.sightings)], file);
  const listedIds = new Set(sightings.map(({ id }) => id));
  const unresolved = others
    .flatMap((other) => [...existingGroups(other).values()])
    .filter(({ id }) => !listedIds.has(id))
    .map(({ id, place, secret }) => ({
      ...place,
      reason: `The account has no group ${secret ? 'of that id' : id} in ${access.region}, so the input may be for another. Check --region and --profile.`,
    }));
  return { file, format: 'listing', sightings, vpcs, prefixLists, unresolved };
}

/** A list that these credentials may not read stays unknown, and the report says where that matters. */
async function readLists(client: EC2Client, sightings: Sighting[], file: string): Promise<PrefixList[]> {
  const rules = sightings.flatMap(({ existing = [], owners = [] }) => [
    ...existing,
    ...owners.flatMap(({ after }) => after),
  ]);
  const named = rulesOf(rules).filter(({ peer }) => peer.kind === 'prefix-list' && isRealId(peer.id));
  if (named.length === 0) return [];
  const sizes = async (): Promise<PrefixList[]> => {
    const lists: ManagedPrefixList[] = [];
    for await (const page of paginateDescribeManagedPrefixLists({ client }, {}))
      lists.push(...(page.PrefixLists ?? []));
    return lists.map((each) => listedPrefixList(each, file));
  };
  const entries = async (id: string): Promise<PrefixList[]> => [
    { id, file, ranges: await ec2Reads(client, client).prefixListRanges(id), isWhole: true, isLookup: true },
  ];
  const lettingIn = new Set(inDirection(named, 'ingress').map(({ peer }) => peerKey(peer)));
  const contents = await pMap(
    lettingIn,
    (id) => needing('ec2:GetManagedPrefixListEntries', entries(id)).catch(noneIfRefused),
    {
      concurrency: LISTS_AT_ONCE,
    },
  );
  return [...contents.flat(), ...(await needing('ec2:DescribeManagedPrefixLists', sizes()).catch(noneIfRefused))];
}
