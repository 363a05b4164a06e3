import pMap from 'p-map';
import * as z from 'zod/mini';
import type { GroupSummary } from '../alerts/alert.js';
import type { GroupRecord } from '../decide/record.js';
import { inListOrder } from '../decide/verdict.js';
import { fingerprint, outlineFingerprint } from '../rules/fingerprint.js';
import { isoTime } from '../time.js';
import { read, S3_CONCURRENCY, type Slot, type Storage, type Stored, UnreadableObject, write } from './objects.js';
import { groupIdIn, RECORDS, readRecord } from './records.js';

const entrySchema = z.object({
  /** Of the record that this entry sums up. */
  etag: z.string(),
  /** Fingerprints of the rules last seen. Absent until the group has a known good. */
  outline: z.optional(z.string()),
  detail: z.optional(z.string()),
  /** The group's `listing` when a sweep last found it to match the record. */
  listing: z.optional(z.string()),
  open: z.optional(z.boolean()),
  dueAt: z.optional(z.number()),
  goneAt: z.optional(z.number()),
  lastEventAt: z.optional(z.number()),
});
export type Entry = z.infer<typeof entrySchema>;

const indexSchema = z.object({ groups: z.record(z.string(), entrySchema) });
type Index = z.infer<typeof indexSchema>;

const INDEX: Slot<Index> = { key: 'state/index.json', schema: indexSchema, initial: { groups: {} } };

export interface Survey {
  entries: Map<string, Entry>;
  unreadable: UnreadableObject[];
  /** Stores the entries as the index, if they differ from it. */
  saveIndex(): Promise<void>;
}

/**
 * A summary of every record, for a few requests. The index is only a cache: one listing gives each record's ETag, and
 * a record that has changed since is read again. So the guard never writes the index, and it cannot be out of date.
 */
export async function survey(storage: Storage): Promise<Survey> {
  const unreadable: UnreadableObject[] = [];
  const setAside = (error: unknown): undefined => {
    if (!(error instanceof UnreadableObject)) throw error;
    unreadable.push(error);
  };
  const [index, objects] = await Promise.all([read(storage, INDEX).catch(setAside), storage.bucket.list(RECORDS)]);
  const cached = index?.value.groups ?? {};
  const entries = new Map<string, Entry>();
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
    if (index && !same) await write(storage, INDEX.key, { groups: Object.fromEntries(entries) }, index.etag);
  };
  return { entries, unreadable, saveIndex };
}

export function entryOf({ value: record, etag = '' }: Stored<GroupRecord>): Entry {
  const { knownGood, seen, problems, dueAt, goneAt, lastEventAt } = record;
  const fingerprints = knownGood && { outline: outlineFingerprint(seen), detail: fingerprint(seen) };
  return { etag, ...fingerprints, open: problems.length > 0 || undefined, dueAt, goneAt, lastEventAt };
}

export function openGroupIds({ entries }: Survey): string[] {
  return [...entries]
    .filter(([, entry]) => entry.open)
    .map(([groupId]) => groupId)
    .sort();
}

export async function openIncidents(
  storage: Storage,
  groupIds: string[],
): Promise<(GroupSummary & { since: string })[]> {
  const summaries = await pMap(groupIds, async (id) => openIncident((await readRecord(storage, id)).value), {
    concurrency: S3_CONCURRENCY,
  });
  return summaries.flat();
}

function openIncident({ groupId, group, problems }: GroupRecord): (GroupSummary & { since: string })[] {
  const byAge = problems.toSorted((a, b) => a.since - b.since);
  const [oldest, latest] = [byAge[0], byAge.at(-1)];
  if (!oldest || !latest) return [];
  const { incidentId, snapshotKnownGood } = latest;
  const findings = problems.map(({ finding }) => finding);
  const holds = inListOrder(problems.flatMap((problem) => problem.holds));
  return [
    { groupId, groupName: group?.name, incidentId, findings, holds, snapshotKnownGood, since: isoTime(oldest.since) },
  ];
}
