import type { ManagedPrefixList } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import { canonicalRule } from '../../../core/rules/canonical.js';
import type { GroupInfo } from '../../../core/rules/group.js';
import type { Rule } from '../../../core/rules/rule.js';
import { groupFromEc2, ruleFromEc2, splitPermission } from '../../../functions/aws/ec2-shapes.js';
import type { Allowance } from '../allowance.js';
import { ALWAYS, NEVER } from '../condition.js';
import type { Declared, Doubt, Place, PrefixList, Reading, Sighting } from '../model.js';
import { prefixList } from './prefix-lists.js';
import { shaped } from './shaped.js';
import { invalid, isRecord } from './values.js';

// Other SDKs than the AWS CLI write null for what is absent, and YAML reads an account id as a number.
const maybe = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const requiredText = z.union([z.string(), z.number().transform(String)]);
const text = maybe(requiredText);
const port = maybe(
  z.union(
    [
      z.number(),
      z
        .string()
        .regex(/^-?\d+$/, 'expected a number')
        .transform(Number),
    ],
    'expected a number',
  ),
);
const list = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>[] | undefined> =>
  maybe(z.array(z.object(shape)));

const traffic = { IpProtocol: text, FromPort: port, ToPort: port };
const Tags = list({ Key: requiredText, Value: text });
const blockState = z.object({ State: requiredText });
const permission = z.object({
  ...traffic,
  IpRanges: list({ CidrIp: text, Description: text }),
  Ipv6Ranges: list({ CidrIpv6: text, Description: text }),
  PrefixListIds: list({ PrefixListId: text, Description: text }),
  UserIdGroupPairs: list({ GroupId: text, GroupName: text, UserId: text, Description: text }),
});

export const listingSchema = z.object({
  NextToken: text,
  /** Only the reply to an Authorize has this, and it lists only the rules that were added. */
  Return: z.unknown().optional(),
  SecurityGroups: list({
    GroupId: z.string(),
    GroupName: text,
    VpcId: text,
    OwnerId: text,
    SecurityGroupArn: text,
    Tags,
    IpPermissions: z.array(permission),
    IpPermissionsEgress: maybe(z.array(permission)),
  }),
  SecurityGroupRules: list({
    ...traffic,
    GroupId: z.string(),
    SecurityGroupRuleId: text,
    IsEgress: z.boolean(),
    CidrIpv4: text,
    CidrIpv6: text,
    PrefixListId: text,
    ReferencedGroupInfo: maybe(z.object({ GroupId: text, UserId: text })),
    Description: text,
    Tags,
  }),
  PrefixLists: list({ PrefixListId: z.string(), PrefixListName: text, AddressFamily: text, MaxEntries: port }),
  Vpcs: list({
    VpcId: z.string(),
    IsDefault: maybe(z.boolean()),
    CidrBlock: text,
    CidrBlockAssociationSet: list({ CidrBlock: text, CidrBlockState: maybe(blockState) }),
    Ipv6CidrBlockAssociationSet: list({ Ipv6CidrBlock: text, Ipv6CidrBlockState: blockState }),
  }),
  NetworkInterfaces: list({ VpcId: text, Groups: list({ GroupId: text }) }),
});

/** The output of `describe-security-groups`, `describe-security-group-rules`, `describe-vpcs` or `describe-managed-prefix-lists`. */
export function readListing(value: unknown, file: string, allowance: Allowance): Reading {
  spendOn(value, allowance);
  const listing = shaped(listingSchema, value, 'EC2 listing');
  allowance.spend('groups', new Set(listing.SecurityGroupRules?.map(({ GroupId }) => GroupId)).size);
  const names = new Map<string, string>();
  const groups = (listing.SecurityGroups ?? []).map(({ IpPermissions, IpPermissionsEgress = [], ...group }) => {
    const spellings = [
      ...IpPermissions.flatMap((each) => splitPermission(each, 'ingress')),
      ...IpPermissionsEgress.flatMap((each) => splitPermission(each, 'egress')),
    ];
    const info = groupFromEc2(group);
    const sighting = listed(info, file, spellings, canonicalRule);
    if (!names.has(info.id)) names.set(info.id, info.name);
    // A group cannot be renamed. Where ids were masked or typed by hand, another name is another group.
    const id = names.get(info.id) === info.name ? info.id : sighting.place.address;
    return { ...sighting, id, info, complete: true };
  });
  const complete = !listing.NextToken && listing.Return === undefined;
  const rules = (listing.SecurityGroupRules ?? []).map((rule) => ({
    ...listed({ id: rule.GroupId, name: '' }, file, [rule], ruleFromEc2),
    complete,
  }));
  const vpcs = (listing.Vpcs ?? []).map(({ VpcId: id, Ipv6CidrBlockAssociationSet: ranges = [] }) => {
    const dualStack = ranges.some((range) => range.Ipv6CidrBlockState?.State === 'associated');
    return { id, file, dualStack: dualStack ? ALWAYS : NEVER };
  });
  const reason = 'This is one page of a longer listing. Run the command without --max-items or --no-paginate.';
  const unresolved = listing.NextToken ? [{ file, address: 'NextToken', reason }] : [];
  const prefixLists = (listing.PrefixLists ?? []).map((each) => listedPrefixList(each, file));
  return { sightings: [...groups, ...rules], vpcs, prefixLists, unresolved };
}

export function listedPrefixList(
  { PrefixListId = '', PrefixListName: name, AddressFamily: family, MaxEntries: maxEntries }: ManagedPrefixList,
  file: string,
): PrefixList {
  return { ...prefixList(PrefixListId, file, { name, family, maxEntries }), isLookup: true };
}

/** Counts before the schema makes a copy of each entry. */
function spendOn(listing: unknown, allowance: Allowance): void {
  const under = (value: unknown, ...keys: string[]): unknown[] =>
    keys.flatMap((key) => (isRecord(value) && Array.isArray(value[key]) ? value[key] : []));
  const groups = under(listing, 'SecurityGroups');
  allowance.spend('groups', groups.length);
  allowance.spend('rules', under(listing, 'SecurityGroupRules').length);
  for (const group of groups) {
    for (const each of under(group, 'IpPermissions', 'IpPermissionsEgress')) {
      allowance.spend('rules', under(each, 'IpRanges', 'Ipv6Ranges', 'PrefixListIds', 'UserIdGroupPairs').length || 1);
    }
  }
}

/** A group as EC2 holds it. */
export function listed<Entry>(
  { id, name }: Pick<GroupInfo, 'id' | 'name'>,
  file: string,
  entries: Entry[],
  toRule: (entry: Entry) => Rule,
): Sighting {
  const place: Place = { file, address: name ? `${id} (${name})` : id };
  const existing: Declared[] = [];
  const doubts: Doubt[] = [];
  for (const entry of entries) {
    try {
      existing.push({ rule: toRule(entry), place });
    } catch (error) {
      doubts.push(invalid(error, place));
    }
  }
  return { id, place, role: 'defined', existing, doubts };
}
