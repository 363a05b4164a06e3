import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import type { Entry } from '../../core/ledger/entry.js';
import { DAY, HOUR, isoTime } from '../../core/time.js';
import { decodeLines, LEDGER, ledgerPrefix, placeOf } from './ledger.js';
import { S3_CONCURRENCY, type Storage } from './objects.js';

export interface LedgerFile {
  key: string;
  groupId: string | null;
  /** When its hour begins. */
  hour: number;
  bytes: number;
}

/** A file that is corrupt, of a later release, or that S3 did not give. Its readable lines are still used. */
export interface UnreadableFile {
  day: string;
  key: string;
  why: string;
}

/** The ledger as one request sees it: of one group, or of all. Each day is listed once, and each file is read once. */
export class LedgerFiles {
  readonly unreadable: UnreadableFile[] = [];
  bytesRead = 0;
  readonly #days = new Map<number, Promise<Map<string | null, LedgerFile[]>>>();
  readonly #contents = new Map<string, Promise<Entry[]>>();
  #firstDay: Promise<number> | undefined;

  constructor(
    private readonly storage: Storage,
    private readonly groupId?: string | null,
  ) {}

  /** The files of each hour that has any. Days are listed a few more at a time, since most answers need only the first. */
  async *hours(from: number, until: number, order: 'oldest first' | 'newest first'): AsyncGenerator<LedgerFile[]> {
    const sign = order === 'oldest first' ? 1 : -1;
    const days = (await this.#daysBetween(from, until)).sort((a, b) => sign * (a - b));
    for (let count = 1; days.length > 0; count = Math.min(2 * count, S3_CONCURRENCY)) {
      const listings = await Promise.all(days.splice(0, count).map((day) => this.#listing(day)));
      const files = listings.flatMap((listing) => [...listing.values()].flat()).filter(within(from, until));
      yield* groupBy(
        files.sort((a, b) => sign * (a.hour - b.hour)),
        ({ hour }) => hour,
      ).values();
    }
  }

  /** The lines of every hour that the two times touch, in no order. */
  async linesOf(groupId: string | null, from: number, until: number): Promise<Entry[]> {
    const all = { concurrency: S3_CONCURRENCY };
    const listings = await pMap(await this.#daysBetween(from, until), (day) => this.#listing(day), all);
    const files = listings.flatMap((listing) => listing.get(groupId) ?? []).filter(within(from, until));
    return (await pMap(files, (file) => this.#read(file), all)).flat();
  }

  async #daysBetween(from: number, until: number): Promise<number[]> {
    const { bucket, clock } = this.storage;
    // So that a period that begins in 1970 does not list every day since.
    this.#firstDay ??= bucket.list(LEDGER, { limit: 1 }).then(([first]) => {
      const oldest = first ? (placeOf(first.key)?.hour ?? clock.now() - 1000 * DAY) : Infinity;
      return Math.floor(oldest / DAY);
    });
    const first = Math.max(Math.floor(from / DAY), await this.#firstDay);
    const last = Math.floor(Math.min(until, clock.now() + HOUR) / DAY);
    return Array.from({ length: Math.max(0, last - first + 1) }, (_, position) => (first + position) * DAY);
  }

  #listing(day: number): Promise<Map<string | null, LedgerFile[]>> {
    const list = async (): Promise<Map<string | null, LedgerFile[]>> => {
      const objects = await this.storage.bucket.list(ledgerPrefix(dayOf(day), this.groupId));
      const files = objects.flatMap(({ key, bytes }) => {
        const place = placeOf(key);
        return place ? { key, bytes, ...place } : [];
      });
      return groupBy(files, ({ groupId }) => groupId);
    };
    return remembered(this.#days, day, list);
  }

  #read({ key, hour, bytes }: LedgerFile): Promise<Entry[]> {
    const read = async (): Promise<Entry[]> => {
      this.bytesRead += bytes;
      const { entries, problem } = await this.storage.bucket.get(key).then(
        (stored) => decodeLines(stored?.body ?? ''),
        (error: Error) => ({ entries: [], problem: `S3 did not give it (${error.name}).` }),
      );
      if (problem) this.unreadable.push({ day: dayOf(hour), key, why: problem });
      return entries;
    };
    return remembered(this.#contents, key, read);
  }
}

function within(from: number, until: number): (file: LedgerFile) => boolean {
  return ({ hour }) => hour + HOUR > from && hour <= until;
}

function dayOf(at: number): string {
  return isoTime(at).slice(0, 10);
}

function remembered<Key, Value>(memory: Map<Key, Value>, key: Key, workOut: () => Value): Value {
  if (!memory.has(key)) memory.set(key, workOut());
  return memory.get(key) as Value;
}
