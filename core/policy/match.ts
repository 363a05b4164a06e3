import type { GroupInfo } from '../rules/group.js';
import { matchesWildcard } from './wildcard.js';

export const ACCOUNT_ID = /^\d{12}$/;
export const REGION_NAME = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;

/** Which groups an override or a route is for. */
export interface Match {
  accounts?: string[];
  regions?: string[];
  groupIds?: string[];
  names?: string[];
  vpcIds?: string[];
  tags?: Record<string, string>;
}

/** The account and region of a group or a message, as far as they are known. */
export interface Where {
  account?: string;
  region?: string;
}

/** What is not known matches nothing. A message without a group can still match by its account and region. */
export function matches(
  match: Match,
  group: GroupInfo | undefined,
  { account = '', region = '' }: Where = {},
): boolean {
  const { accounts, regions, groupIds, names, vpcIds, tags } = match;
  if (accounts?.includes(account) === false || regions?.includes(region) === false) return false;
  if (!group) return !(groupIds || names || vpcIds || tags);
  return (
    (!groupIds || groupIds.includes(group.id)) &&
    (!names || names.some((name) => matchesWildcard(name, group.name))) &&
    (!vpcIds || vpcIds.some((id) => id === group.vpcId)) &&
    Object.entries(tags ?? {}).every(([key, value]) => group.tags[key] === value)
  );
}
