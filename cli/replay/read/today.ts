import { statSync } from 'node:fs';
import { plainText } from '../../../core/alerts/plain-text.js';
import { counted } from '../../../core/counted.js';
import { groupBy } from '../../../core/group-by.js';
import type { Past } from '../../../core/replay/past.js';
import type { Group } from '../../../core/rules/group.js';
import { type Rule, ruleKey, ruleKeys } from '../../../core/rules/rule.js';
import { badInput } from '../../failure.js';
import type { Listing } from './listing.js';
import { groupsInUse, vpcsById } from './network.js';

type Today = Pick<Past, 'groups' | 'listedAt' | 'inUse' | 'vpcs' | 'warnings'>;

/** Joins the listings into the region as it is now. Throws `Failure`. */
export function todayOf(listings: readonly Listing[]): Today {
  const groups = distinctGroups(listings);
  for (const listing of listings) checkRelated(listing, groups);
  const rules = groupBy(
    listings.flatMap((listing) => listing.rules ?? []),
    ({ groupId }) => groupId,
  );
  const differing: string[] = [];
  const detailed = groups.map((group) => {
    if (rules.size === 0) return group;
    const listed = new Map(rules.get(group.id)?.map(({ rule }) => [ruleKey(rule), rule]));
    if (!isSame(group.rules, [...listed.values()])) differing.push(group.id);
    return { ...group, rules: group.rules.map((rule) => listed.get(ruleKey(rule)) ?? rule) };
  });
  const used = listings.flatMap(({ interfaces = [] }) => groupsInUse(interfaces));
  const times = listings.flatMap(({ file, groups }) => (groups ? Math.floor(statSync(file).mtimeMs) : []));
  return {
    groups: detailed,
    listedAt: Math.max(...times),
    inUse: listings.some((listing) => listing.interfaces) ? new Set(used) : undefined,
    vpcs: vpcsById(listings.flatMap(({ vpcs = [] }) => vpcs)),
    warnings: differing.length > 0 ? [disagreement(differing)] : [],
  };
}

function isSame(some: readonly Rule[], others: readonly Rule[]): boolean {
  const keys = ruleKeys(some);
  return keys.size === ruleKeys(others).size && others.every((rule) => keys.has(ruleKey(rule)));
}

function distinctGroups(listings: readonly Listing[]): Group[] {
  const found = new Map<string, { file: string; group: Group }>();
  for (const { file, groups = [] } of listings) {
    for (const group of groups) {
      const earlier = found.get(group.id);
      if (earlier && !isSame(earlier.group.rules, group.rules)) {
        const again = earlier.file === file ? 'twice' : `as ${earlier.file} does, but`;
        throw badInput(`${file} lists ${group.id} ${again} with different rules. Give only the newest listing.`);
      }
      found.set(group.id, { file, group });
    }
  }
  return Array.from(found.values(), ({ group }) => group);
}

/** Another region's interfaces would make every group look unused. */
function checkRelated({ file, rules = [], interfaces = [], vpcs = [] }: Listing, groups: readonly Group[]): void {
  const named = [
    ...rules.map(({ groupId }) => groupId),
    ...interfaces.flatMap(({ VpcId, Groups = [] }) => [VpcId, ...Groups.map(({ GroupId }) => GroupId)]),
    ...vpcs.map(({ VpcId }) => VpcId),
  ].filter(Boolean);
  const known = new Set<string | undefined>(groups.flatMap(({ id, vpcId }) => [id, vpcId]));
  if (named.length === 0 || groups.length === 0 || named.some((id) => known.has(id))) return;
  throw badInput(
    `${file} names no group or VPC that the listing of the groups has. Make both with the same --profile and --region.`,
  );
}

function disagreement(ids: readonly string[]): string {
  return plainText(
    `The listings of the groups and of their rules disagree about ${counted(ids.length, 'group')}, such as ${ids[0]}. ` +
      'The listing of the groups counts, so some rules may lack their ids. Make both again, one right after the other.',
  );
}
