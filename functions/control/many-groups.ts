import pMap from 'p-map';
import { MAX_GROUPS_PER_RESTORE } from '../../core/payloads/request.js';
import type { Services } from '../services.js';

/** EC2 refills its allowance of writes at five a second. */
const GROUPS_AT_ONCE = 4;
/** A page is closed at this size. The results that are under way then still fit in Lambda's 6 MB. */
const PAGE_BYTES = 2_000_000;

interface Page<Result> {
  results: Result[];
  remaining: string[];
  nextToken?: string;
}

/** Works through the groups in the order of their ids, after `nextToken`, for as long as there is time and room. */
export async function forGroups<Result>(
  { clock }: Services,
  { groupIds, nextToken = '', timeLeft }: { groupIds: readonly string[]; nextToken?: string; timeLeft: number },
  work: (groupId: string) => Promise<Result>,
): Promise<Page<Result>> {
  const deadline = clock.now() + timeLeft / 2;
  const left = groupsAfter(groupIds, nextToken);
  let bytes = 0;
  const attempt = async (groupId: string, position: number): Promise<Result[]> => {
    if (position > 0 && (clock.now() > deadline || bytes > PAGE_BYTES)) return [];
    const result = await work(groupId);
    bytes += Buffer.byteLength(JSON.stringify(result));
    return [result];
  };
  const results = (await pMap(left.slice(0, MAX_GROUPS_PER_RESTORE), attempt, { concurrency: GROUPS_AT_ONCE })).flat();
  const remaining = left.slice(results.length);
  return { results, remaining, nextToken: remaining.length > 0 ? left[results.length - 1] : undefined };
}

export function groupsAfter(groupIds: readonly string[], nextToken = ''): string[] {
  return [...new Set(groupIds)].filter((groupId) => groupId > nextToken).sort();
}
