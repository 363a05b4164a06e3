import type { Filter } from '@aws-sdk/client-ec2';
import { AwsError } from '../aws-error.js';
import { globMatches } from '../glob.js';
import { invalid, type Tags } from './rule.js';

interface ListRequest {
  Filters?: Filter[];
  MaxResults?: number;
  NextToken?: string;
}

export interface Paging {
  /** Every page that has a successor is followed by an empty one, which EC2 is free to do. */
  emptyPages: boolean;
  /** A paged request gets no more than this, whatever it asks for. */
  pageSize: number;
}

/** Turns a request's filters into a test. `fields` names the filters that the action has, besides tags. */
export function filterOf<Item>(
  filters: Filter[] | undefined = [],
  fields: Record<string, (item: Item) => string>,
  tagsOf: (item: Item) => Tags | undefined = () => undefined,
): (item: Item) => boolean {
  if (filters.length > 50 || filters.some(({ Values = [] }) => Values.length > 200)) {
    throw new AwsError('FilterLimitExceeded', 'The maximum number of filter values specified on a single call is 200');
  }
  const tests = filters.map(({ Name = '', Values = [] }) => {
    const field = fields[Name];
    if (!field && !/^tag(:|-key$)/.test(Name)) throw invalid(`The filter '${Name}' is invalid`);
    const exact = new Set(Values);
    const patterns = Values.filter((value) => /[*?]/.test(value));
    const matches = (text?: string): boolean =>
      text !== undefined && (exact.has(text) || patterns.some((pattern) => globMatches(pattern, text)));
    if (field) return (item: Item) => matches(field(item));
    if (Name === 'tag-key') return (item: Item) => Object.keys(tagsOf(item) ?? {}).some(matches);
    return (item: Item) => matches(tagsOf(item)?.[Name.slice('tag:'.length)]);
  });
  return (item) => tests.every((test) => test(item));
}

/**
 * `from` lists items with their positions, which ascend, starting at a position. The token is a position and not a
 * count, so that a group which is deleted between two pages does not hide another.
 */
export function pageOf<Item>(
  { MaxResults, NextToken }: ListRequest,
  paging: Paging,
  from: (position: number) => Iterable<[number, Item]>,
): { items: Item[]; NextToken?: string } {
  if (MaxResults !== undefined && (MaxResults < 5 || MaxResults > 1000)) {
    throw invalid(`Value ( ${MaxResults} ) for parameter maxResults is invalid. Expecting a value from 5 to 1000.`);
  }
  const token = /^(empty|page)-(\d+)$/.exec(NextToken ?? 'page-0');
  if (!token) throw new AwsError('InvalidPaginationToken', `Invalid pagination token: ${NextToken}`);
  if (token[1] === 'empty') return { items: [], NextToken: `page-${token[2]}` };
  const size = MaxResults === undefined ? Infinity : Math.min(MaxResults, paging.pageSize);
  const start = Number(token[2]);
  const items: Item[] = [];
  for (const [position, item] of from(start)) {
    if (position < start) continue;
    if (items.length === size) return { items, NextToken: `${paging.emptyPages ? 'empty' : 'page'}-${position}` };
    items.push(item);
  }
  return { items };
}
