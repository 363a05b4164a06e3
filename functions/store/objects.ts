import type { Services } from '../services.js';
import { decode, encode, type Kind } from './format.js';

const MAX_ATTEMPTS = 12;
export const S3_CONCURRENCY = 24;

export type Storage = Pick<Services, 'bucket' | 'clock'>;

export interface Address<Value> {
  key: string;
  kind: Kind<Value>;
}

export interface Slot<Value> extends Address<Value> {
  /** Stands in for the object until it is first written. */
  initial: Value;
}

export interface Stored<Value> {
  value: Value;
  /** Undefined while the object does not exist. */
  etag?: string;
}

/** Corrupt, or written by a later release. Such an object is neither used nor overwritten. */
export class UnreadableObject extends Error {
  override name = 'UnreadableObject';
  constructor(
    readonly key: string,
    readonly etag: string,
    why: string,
  ) {
    super(`The stored object ${key} ${why}. It is neither used nor overwritten.`);
  }
}

/** A `catch` handler that turns an `UnreadableObject` into `result`. */
export function ifUnreadable<Result>(result: Result): (error: unknown) => Result {
  return (error) => {
    if (error instanceof UnreadableObject) return result;
    throw error;
  };
}

/** The bucket works, but too many write this object at once. */
export class Contended extends Error {
  override name = 'Contended';
}

/** Undefined if there is no such object. An older format is migrated in memory, and stays as it is until it is replaced. */
export async function find<Value>(
  { bucket }: Storage,
  { key, kind }: Address<Value>,
): Promise<Required<Stored<Value>> | undefined> {
  const object = await bucket.get(key);
  if (!object) return undefined;
  const decoded = decode(kind, object.body);
  if ('problem' in decoded) throw new UnreadableObject(key, object.etag, decoded.problem);
  return { value: decoded.value, etag: object.etag };
}

export async function read<Value>(storage: Storage, slot: Slot<Value>): Promise<Stored<Value>> {
  return (await find(storage, slot)) ?? { value: slot.initial };
}

/** For a status: an unreadable object is named in `unreadable`, and read as if it did not exist. */
export function tolerantReader(storage: Storage, unreadable: string[]): <Value>(slot: Slot<Value>) => Promise<Value> {
  return async (slot) => {
    const stored = await read(storage, slot).catch(ifUnreadable(undefined));
    if (!stored) unreadable.push(slot.key);
    return stored?.value ?? slot.initial;
  };
}

/** Replaces the version that was read. Undefined if someone else has replaced it since. */
export async function write<Value>(
  { bucket }: Storage,
  { key, kind }: Address<Value>,
  value: Value,
  over?: string,
): Promise<Stored<Value> | undefined> {
  const etag = await bucket.put(key, encode(kind, value), over);
  return etag === undefined ? undefined : { value, etag };
}

/** Applies `change` to the latest version. It may run several times, and gives its argument back to write nothing. */
export function update<Value>(
  storage: Storage,
  slot: Slot<Value>,
  change: (value: Value) => Value | Promise<Value>,
  known?: Stored<Value>,
): Promise<Stored<Value>> {
  return untilWritten(storage, slot.key, async (isFirst) => {
    const stored = (isFirst && known) || (await read(storage, slot));
    const changed = await change(stored.value);
    return changed === stored.value ? stored : write(storage, slot, changed, stored.etag);
  });
}

/** Repeats an attempt that lost a race for an object, which it says by giving undefined. */
export async function untilWritten<Result>(
  { clock }: Storage,
  key: string,
  attempt: (isFirst: boolean) => Promise<Result | undefined>,
): Promise<Result> {
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    if (attempts > 1) await clock.sleep(Math.random() * 25 * attempts);
    const result = await attempt(attempts === 0);
    if (result !== undefined) return result;
  }
  throw new Contended(`Others kept writing ${key} first, ${MAX_ATTEMPTS} times in a row.`);
}
