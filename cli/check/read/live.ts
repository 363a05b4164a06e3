import { EC2Client } from '@aws-sdk/client-ec2';
import { ec2Reads } from '../../../functions/aws/ec2-reads.js';
import { awsAccess, needing } from '../../aws-access.js';
import { ALWAYS, NEVER } from '../condition.js';
import type { Reading, Sighting } from '../model.js';
import { listed } from './describe.js';

/** Every group of one region. Throws `Failure`. */
export async function readLive(options: { profile?: string; region?: string }): Promise<Reading> {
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
  return { sightings, vpcs, unresolved: [] };
}
