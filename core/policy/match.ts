import type { GroupInfo } from '../rules/group.js';
import { matchesWildcard } from './wildcard.js';

/** Which groups an override or a route is for. */
export interface Match {
  accounts?: string[];
  regions?: string[];
  groupIds?: string[];
  names?: string[];
  vpcIds?: string[];
  tags?: Record<string, string>;
}

export function matches({ groupIds, names, vpcIds, tags = {} }: Match, group: GroupInfo): boolean {
  return (
    (!groupIds || groupIds.includes(group.id)) &&
    (!names || names.some((name) => matchesWildcard(name, group.name))) &&
    (!vpcIds || vpcIds.some((id) => id === group.vpcId)) &&
    Object.entries(tags).every(([key, value]) => group.tags[key] === value)
  );
}
