import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import { type Entry, timeOf } from '../../core/ledger/entry.js';
import { HOUR } from '../../core/time.js';
import type { Services } from '../services.js';
import type { LedgerFiles } from '../store/ledger-files.js';
import { S3_CONCURRENCY } from '../store/objects.js';
import { entriesOf } from './ledger-entries.js';
import { PAGE_BYTES, type Search } from './ledger-page.js';

const MOST_FILES = 2000;

/** One group's hour. Its `name` is the token that asks for it and all that follows. */
interface Part {
  name: string;
  groupId: string | null;
  hour: number;
}

/**
 * One page of every entry: the newest hour first, and within it group by group. Sorting a busy hour by time would take
 * all of its files for each of its pages.
 */
export async function ledgerLines(
  services: Services,
  files: LedgerFiles,
  { since, until: end, nextToken = '' }: Pick<Search, 'since' | 'until' | 'nextToken'>,
): Promise<{ entries: Entry[]; nextToken?: string }> {
  const [, firstHour, firstGroup = '', lastId] = /^(\d+)(?: (\S+))?(?: (.+))?$/s.exec(nextToken) ?? [];
  const until = Math.min(end, Number(firstHour ?? end) + HOUR - 1);
  const isLeft = ({ hour, groupId }: Part): boolean =>
    hour < Number(firstHour ?? Infinity) || `${groupId}` >= firstGroup;
  const { parts, next } = await partsOfPage(files, since, until, isLeft);

  const readGroup = async ([groupId, own]: [string | null, Part[]]): Promise<Entry[]> => {
    const [from, to] = [Math.max(since, own.at(-1)?.hour ?? 0), Math.min(until, (own[0]?.hour ?? 0) + HOUR - 1)];
    return (await entriesOf(services, files, groupId, from, to)).reverse();
  };
  const read = await pMap(
    groupBy(parts, ({ groupId }) => groupId),
    readGroup,
    { concurrency: S3_CONCURRENCY },
  );
  const byPart = groupBy(read.flat(), (entry) => `${timeOf(entry) - (timeOf(entry) % HOUR)} ${entry.groupId}`);
  const entries: Entry[] = [];
  let bytes = 0;
  for (const { name } of parts) {
    const own = byPart.get(name) ?? [];
    for (const entry of own.slice(own.findIndex(({ id }) => id === lastId) + 1)) {
      entries.push(entry);
      bytes += Buffer.byteLength(JSON.stringify(entry));
      // Rules that ids stand for can make a page much larger than its files.
      if (bytes > 1.5 * PAGE_BYTES) return { entries, nextToken: `${name} ${entry.id}` };
    }
  }
  return { entries, nextToken: next?.name };
}

async function partsOfPage(
  files: LedgerFiles,
  since: number,
  until: number,
  isLeft: (part: Part) => boolean,
): Promise<{ parts: Part[]; next?: Part }> {
  const parts: Part[] = [];
  let bytes = 0;
  for await (const some of files.hours(since, until, 'newest first')) {
    for (const [, own] of [...groupBy(some, ({ groupId }) => `${groupId}`)].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const { groupId = null, hour = 0 } = own[0] ?? {};
      const part = { name: `${hour} ${groupId}`, groupId, hour };
      if (!isLeft(part)) continue;
      bytes += own.reduce((sum, file) => sum + file.bytes, 0);
      if (parts.length > 0 && (bytes > PAGE_BYTES || parts.length >= MOST_FILES)) return { parts, next: part };
      parts.push(part);
    }
  }
  return { parts };
}
