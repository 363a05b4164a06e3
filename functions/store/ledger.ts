import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import { type Entry, entrySchema } from '../../core/ledger/entry.js';
import { hash } from '../../core/rules/fingerprint.js';
import { decode, encode, type Kind } from './format.js';
import { S3_CONCURRENCY, type Storage, untilWritten } from './objects.js';

// The ledger's files: `ledger/DAY/GROUP/HOUR.jsonl`. Each line is an entry, and has its own format.

export const LEDGER = 'ledger/';

/** Apart from `KINDS`, so that the guard's bundle does without it. */
export const ENTRY: Kind<Entry> = { schema: entrySchema, migrations: [] };

/** The folder of the entries that are about no single group. */
const NO_GROUP = 'none';

/** A file is rewritten to add a line, so it takes no more once it has this many characters. */
const FULL = 256_000;

/** The names of the files that an entry may be in. It is in the first that was not full when it came. */
const FILE_NAMES: ((entry: Entry) => string)[] = [
  ({ time }) => time.slice(11, 13),
  ({ time }) => `${time.slice(11, 13)}-${time.slice(14, 16)}`,
  ({ time, id }) => `${time.slice(11, 13)}-${time.slice(14, 16)}-${hash(id)}`,
];

export function ledgerPrefix(day: string, groupId?: string | null): string {
  return groupId === undefined ? `${LEDGER}${day}/` : `${LEDGER}${day}/${groupId ?? NO_GROUP}/`;
}

/** Undefined for an object that is no file of the ledger. */
export function placeOf(key: string): { groupId: string | null; hour: number } | undefined {
  const [, day, group = NO_GROUP, hours] = /^ledger\/([\d-]{10})\/([^/]+)\/(\d\d)[^/]*\.jsonl$/.exec(key) ?? [];
  const hour = Date.parse(`${day}T${hours}:00:00Z`);
  return Number.isNaN(hour) ? undefined : { groupId: group === NO_GROUP ? null : group, hour };
}

/** `problem` is that of the first line that cannot be read. */
export function decodeLines(body: string): { entries: Entry[]; problem?: string } {
  const entries: Entry[] = [];
  let problem: string | undefined;
  for (const [index, line] of body.split('\n').entries()) {
    if (line.trim() === '') continue;
    const decoded = decode(ENTRY, line);
    if ('value' in decoded) entries.push(decoded.value);
    else problem ??= `Line ${index + 1} ${decoded.problem}.`;
  }
  return { entries, problem };
}

/** Adds those of the entries that the ledger does not have yet. */
export async function enter(storage: Storage, entries: readonly Entry[], level = 0): Promise<void> {
  const distinct = new Map(entries.map((entry) => [entry.id, entry])).values();
  const keyOf = (entry: Entry): string =>
    `${ledgerPrefix(entry.time.slice(0, 10), entry.groupId)}${FILE_NAMES[level]?.(entry)}.jsonl`;
  const isLast = level === FILE_NAMES.length - 1;
  const addTo = async ([key, some]: [string, Entry[]]): Promise<void> => {
    const noRoom = await untilWritten(storage, key, () => append(storage, key, some, isLast ? Infinity : FULL));
    if (noRoom.length > 0) await enter(storage, noRoom, level + 1);
  };
  await pMap(groupBy(distinct, keyOf), addTo, { concurrency: S3_CONCURRENCY });
}

/** Gives the entries for which the file has no room. The lines that it has stay as they are, unreadable ones too. */
async function append({ bucket }: Storage, key: string, entries: Entry[], full: number): Promise<Entry[] | undefined> {
  const stored = await bucket.get(key);
  const before = stored?.body.replace(/(?<=[^\n])$/, '\n') ?? '';
  const known = new Set(decodeLines(before).entries.map(({ id }) => id));
  const noRoom: Entry[] = [];
  let body = before;
  for (const entry of entries.filter(({ id }) => !known.has(id))) {
    if (body.length >= full) noRoom.push(entry);
    else body += `${encode(ENTRY, entry)}\n`;
  }
  return body === before || (await bucket.put(key, body, stored?.etag)) ? noRoom : undefined;
}
