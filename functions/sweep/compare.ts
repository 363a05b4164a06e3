import pMap from 'p-map';
import type { Context } from '../../core/decide/context.js';
import { adopt } from '../../core/decide/judge.js';
import { observe } from '../../core/decide/observe.js';
import { entryOf, mayHaveEnded } from '../../core/decide/summaries.js';
import { newRecord, wasCreated } from '../../core/model/record.js';
import type { IndexEntry } from '../../core/model/record-index.js';
import { fingerprint, outlineFingerprint } from '../../core/rules/fingerprint.js';
import { type Group, groupInfo } from '../../core/rules/group.js';
import { DAY, MINUTE } from '../../core/time.js';
import { saveRecord } from '../act/save.js';
import type { ListedGroup } from '../ports.js';
import { contextOf, type Services } from '../services.js';
import { S3_CONCURRENCY, untilWritten } from '../store/objects.js';
import type { RecordIndex } from '../store/record-index.js';
import { groupIdIn, readRecord, recordSlot } from '../store/records.js';
import { saveSnapshots } from '../store/snapshots.js';
import type { Digest } from './digest.js';

interface Options {
  isFirst: boolean;
  thorough: boolean;
  deadline: number;
  digest?: Digest;
}

const ALL_AT_ONCE = { concurrency: S3_CONCURRENCY };

/** Lays every group beside its record, a page at a time, and hands the guard those that differ. */
export async function compareGroups(
  services: Services,
  { entries, unreadable }: RecordIndex,
  { isFirst, thorough, deadline, digest }: Options,
): Promise<{ finished: boolean; groups: number; firstSnapshots: number; queued: number }> {
  const { ec2, queue, clock, account } = services;
  const counts = { groups: 0, firstSnapshots: 0, queued: 0 };
  const handToGuard = async (groupIds: string[]): Promise<void> => {
    counts.queued += groupIds.length;
    await pMap(groupIds, (groupId) => queue.send({ type: 'look', groupId }, 0), ALL_AT_ONCE);
  };
  const broken = new Set(unreadable.map(({ key }) => groupIdIn(key)));
  const unlisted = new Map(entries);

  for await (const page of ec2.groupPages()) {
    if (clock.now() > deadline) return { finished: false, ...counts };
    for (const { id } of page) unlisted.delete(id);
    const own = page.filter(({ id, ownerId = account }) => ownerId === account && !broken.has(id));
    counts.groups += own.length;
    await digest?.add(own);

    const unknown = isFirst ? own.filter(({ id }) => !entries.get(id)?.outline) : [];
    const context = contextOf(services);
    const detailed = unknown.length > 0 ? await ec2.withRuleDetails(unknown) : [];
    const takeFirst = async (group: Group): Promise<void> => {
      entries.set(group.id, await firstSnapshot(services, group, entries.has(group.id), context));
      counts.firstSnapshots++;
    };
    await pMap(detailed, takeFirst, ALL_AT_ONCE);
    const compared = thorough ? await ec2.withRuleDetails(own) : own;
    const differs = (group: ListedGroup): boolean => {
      const entry = entries.get(group.id);
      if (!entry || isBehind(entry, context.now) || mayHaveEnded(entry, context)) return true;
      if (thorough) return entry.detail !== fingerprint(group.rules);
      if (entry.listing && entry.listing === group.listing) return false;
      if (entry.outline !== outlineFingerprint(group.rules)) return true;
      entries.set(group.id, { ...entry, listing: group.listing });
      return false;
    };
    await handToGuard(compared.filter(differs).map(({ id }) => id));
  }

  const isOver = ([, { goneAt, dueAt }]: [string, IndexEntry]): boolean => goneAt !== undefined && dueAt === undefined;
  await handToGuard([...unlisted].filter((each) => !isOver(each)).map(([groupId]) => groupId));
  // A deleted group's record waits a day for late events. Its snapshots stay until they expire.
  const expired = [...unlisted].filter(isOver).filter(([, { goneAt = 0 }]) => goneAt < clock.now() - DAY);
  await pMap(expired, ([groupId]) => services.bucket.delete(recordSlot(groupId).key), ALL_AT_ONCE);
  return { finished: true, ...counts };
}

/** The record takes a group that exists for deleted, or its reminder never came. */
function isBehind({ goneAt, dueAt }: IndexEntry, now: number): boolean {
  return goneAt !== undefined || (dueAt ?? now) < now - MINUTE;
}

/** Calls that the guard has noted meanwhile stay unjudged: they may be later than this read. */
function firstSnapshot(services: Services, group: Group, hasRecord: boolean, context: Context): Promise<IndexEntry> {
  return untilWritten(services, group.id, async (isFirst) => {
    const stored = isFirst && !hasRecord ? { value: newRecord(group.id) } : await readRecord(services, group.id);
    if (stored.value.present || wasCreated(stored.value)) return entryOf(stored);
    const record = { ...stored.value, group: groupInfo(group) };
    const adopted = adopt({ ...observe(record, group, context), record });
    await saveSnapshots(services, adopted.snapshots);
    const saved = await saveRecord(services, adopted.record, stored);
    return saved && entryOf(saved);
  });
}
