import type { NetworkInterface, Vpc } from '@aws-sdk/client-ec2';
import { InvalidRule } from '../../../core/rules/canonical.js';
import type { Group } from '../../../core/rules/group.js';
import type { Rule } from '../../../core/rules/rule.js';
import { BadInput } from '../../../files/bad-input.js';
import { groupFromEc2, ruleFromEc2 } from '../../../functions/aws/ec2-shapes.js';
import { listingSchema } from '../../check/read/describe.js';
import { shaped } from '../../check/read/shaped.js';

/** The output of one of EC2's `describe-` commands. What it does not list is undefined. */
export interface Listing {
  file: string;
  groups?: Group[];
  /** Of the groups' ARNs, which older versions of the AWS CLI leave out. */
  regions: string[];
  rules?: { groupId: string; rule: Rule }[];
  interfaces?: NetworkInterface[];
  vpcs?: Vpc[];
}

export const LISTING_KEYS = ['SecurityGroups', 'SecurityGroupRules', 'NetworkInterfaces', 'Vpcs'];

/** Throws `BadInput`. */
export function listingOf(value: unknown, file: string): Listing {
  const listing = shaped(listingSchema, value, 'EC2 listing');
  if (listing.NextToken) {
    throw new BadInput('is one page of a longer listing. Run the command without --max-items or --no-paginate.');
  }
  const regions = listing.SecurityGroups?.flatMap(({ SecurityGroupArn: arn }) => arn?.split(':')[3] || []);
  return {
    file,
    groups: listing.SecurityGroups?.map((group) => converted(group, groupFromEc2)),
    regions: [...new Set(regions)],
    rules: listing.SecurityGroupRules?.map((rule) => ({ groupId: rule.GroupId, rule: converted(rule, ruleFromEc2) })),
    interfaces: listing.NetworkInterfaces,
    vpcs: listing.Vpcs as Vpc[] | undefined,
  };
}

function converted<Entry extends { GroupId: string }, Result>(entry: Entry, convert: (entry: Entry) => Result): Result {
  try {
    return convert(entry);
  } catch (cause) {
    if (!(cause instanceof InvalidRule)) throw cause;
    const advice = 'Give the output as the AWS CLI wrote it.';
    throw new BadInput(`has a rule in ${entry.GroupId} that EC2 cannot hold: ${cause.message}. ${advice}`, { cause });
  }
}
