import pMap from 'p-map';
import { type Entry, timeOf } from '../../core/ledger/entry.js';
import { HOUR } from '../../core/time.js';
import type { Services } from '../services.js';
import type { LedgerFile, LedgerFiles } from '../store/ledger-files.js';
import { S3_CONCURRENCY } from '../store/objects.js';
import { entriesOf } from './ledger-entries.js';

export interface Search {
  since: number;
  until: number;
  /** The time of the last entry that was given, and its id if others of that time are left. */
  nextToken?: string;
  limit: number;
  deadline: number;
  /** Gives those of some entries that belong in the answer. */
  select(entries: Entry[]): Promise<Entry[]>;
}

/** What is said of each entry afterwards, and the entry that crosses this size, still fit in Lambda's 6 MB. */
export const PAGE_BYTES = 2_500_000;
/** A search that finds little stops after this much, to stay within the function's memory. */
const MOST_BYTES_READ = 48_000_000;
/** Whole hours are read together until they have this many files or bytes. */
const BATCH = { files: 48, bytes: 1_000_000 };

/** One page of the ledger, newest first. */
export async function ledgerPage(
  services: Services,
  files: LedgerFiles,
  { since, until: end, nextToken, limit, deadline, select }: Search,
): Promise<{ entries: Entry[]; nextToken?: string }> {
  const [, tokenTime, lastId] = /^(\d+)(?: (.+))?$/s.exec(nextToken ?? '') ?? [];
  const until = Math.min(end, Number(tokenTime ?? end));
  const entries: Entry[] = [];
  let bytes = 0;
  for await (const batch of inBatches(files.hours(since, until, 'newest first'))) {
    const from = Math.max(since, batch.at(-1)?.hour ?? 0);
    const to = Math.min(until, (batch[0]?.hour ?? 0) + HOUR - 1);
    // The next page would read again what this one had no room for.
    if (entries.length > 0 && bytes + bytesOf(batch) > PAGE_BYTES) return { entries, nextToken: `${to}` };
    const found = await newestFirst(services, files, batch, from, to);
    for (const entry of await select(found.slice(found.findIndex(({ id }) => id === lastId) + 1))) {
      const last = entries.at(-1);
      if (last && (entries.length >= limit || bytes > PAGE_BYTES))
        return { entries, nextToken: `${timeOf(last)} ${last.id}` };
      entries.push(entry);
      bytes += Buffer.byteLength(JSON.stringify(entry));
    }
    const mustStop = services.clock.now() > deadline || files.bytesRead > MOST_BYTES_READ;
    if (mustStop && from > since) return { entries, nextToken: `${from - 1}` };
  }
  return { entries };
}

async function* inBatches(hours: AsyncIterable<LedgerFile[]>): AsyncGenerator<LedgerFile[]> {
  let batch: LedgerFile[] = [];
  for await (const files of hours) {
    batch.push(...files);
    if (batch.length < BATCH.files && bytesOf(batch) < BATCH.bytes) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

function bytesOf(files: readonly LedgerFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

async function newestFirst(
  services: Services,
  files: LedgerFiles,
  batch: readonly LedgerFile[],
  from: number,
  until: number,
): Promise<Entry[]> {
  const groupIds = [...new Set(batch.map(({ groupId }) => groupId))].sort();
  const lists = await pMap(groupIds, (groupId) => entriesOf(services, files, groupId, from, until), {
    concurrency: S3_CONCURRENCY,
  });
  // The sort is stable, so each group's calls of one second keep their order.
  return lists
    .flat()
    .sort((a, b) => timeOf(a) - timeOf(b))
    .reverse();
}
