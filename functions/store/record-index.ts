import pMap from 'p-map';
import type { OpenIncident } from '../../core/decide/summaries.js';
import { entryOf, incidentSummaries } from '../../core/decide/summaries.js';
import type { IndexEntry } from '../../core/model/record-index.js';
import type { Services } from '../services.js';
import { read, S3_CONCURRENCY, type Storage, UnreadableObject, write } from './objects.js';
import { groupIdIn, RECORDS, readRecord } from './records.js';
import { INDEX } from './shared.js';

export interface RecordIndex {
  entries: Map<string, IndexEntry>;
  unreadable: UnreadableObject[];
  /** Stores the entries as the index, if they differ from it. */
  saveIndex(): Promise<void>;
}

/**
 * A summary of every record, for a few requests. The index is only a cache: one listing gives each record's ETag, and
 * a record that has changed since is read again. So the guard never writes the index, and it cannot be out of date.
 */
export async function recordIndex(storage: Storage): Promise<RecordIndex> {
  const unreadable: UnreadableObject[] = [];
  const setAside = (error: unknown): undefined => {
    if (!(error instanceof UnreadableObject)) throw error;
    unreadable.push(error);
  };
  const [index, objects] = await Promise.all([read(storage, INDEX).catch(setAside), storage.bucket.list(RECORDS)]);
  const cached = index?.value.groups ?? {};
  const entries = new Map<string, IndexEntry>();
  const sumUp = async ({ key, etag }: { key: string; etag: string }): Promise<void> => {
    const groupId = groupIdIn(key);
    if (!groupId) return;
    const entry =
      cached[groupId]?.etag === etag ? cached[groupId] : await readRecord(storage, groupId).then(entryOf, setAside);
    if (entry) entries.set(groupId, entry);
  };
  await pMap(objects, sumUp, { concurrency: S3_CONCURRENCY });

  const saveIndex = async (): Promise<void> => {
    const same =
      entries.size === Object.keys(cached).length && [...entries].every(([id, entry]) => cached[id] === entry);
    if (index && !same) await write(storage, INDEX, { groups: Object.fromEntries(entries) }, index.etag);
  };
  return { entries, unreadable, saveIndex };
}

export function openGroupIds({ entries }: RecordIndex): string[] {
  return [...entries]
    .filter(([, entry]) => entry.open)
    .map(([groupId]) => groupId)
    .sort();
}

export async function openIncidents(
  storage: Storage & Pick<Services, 'settings'>,
  groupIds: string[],
): Promise<OpenIncident[]> {
  const context = { settings: storage.settings, now: storage.clock.now() };
  const summaries = await pMap(
    groupIds,
    async (id) => incidentSummaries((await readRecord(storage, id)).value, context),
    {
      concurrency: S3_CONCURRENCY,
    },
  );
  return summaries.flat();
}
