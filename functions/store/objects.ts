import type * as z from 'zod/mini';
import type { Services } from '../services.js';

/** Every stored object says which format it has. A release reads every format up to its own, and no later one. */
const FORMAT = 1;
const MAX_ATTEMPTS = 12;
export const S3_CONCURRENCY = 24;

export type Storage = Pick<Services, 'bucket' | 'clock'>;

/** An object's key, its shape, and what stands in for it until it is first written. */
export interface Slot<Value> {
  key: string;
  schema: z.ZodMiniType<Value>;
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
    options?: ErrorOptions,
  ) {
    super(`The stored object ${key} ${why}. It is neither used nor overwritten.`, options);
  }
}

export async function read<Value>({ bucket }: Storage, { key, schema, initial }: Slot<Value>): Promise<Stored<Value>> {
  const object = await bucket.get(key);
  if (!object) return { value: initial };
  const { body, etag } = object;
  let data: { format?: unknown } | null;
  try {
    data = JSON.parse(body);
  } catch (cause) {
    throw new UnreadableObject(key, etag, 'is corrupt: it is not JSON', { cause });
  }
  if (typeof data?.format === 'number' && data.format > FORMAT) {
    throw new UnreadableObject(key, etag, `has format ${data.format}, and this release reads up to format ${FORMAT}`);
  }
  if (data?.format !== FORMAT) throw new UnreadableObject(key, etag, 'is corrupt: it has no format version');
  const parsed = schema.safeParse(data);
  if (parsed.success) return { value: parsed.data, etag };
  throw new UnreadableObject(key, etag, `is corrupt at ${parsed.error.issues[0]?.path.join('.').slice(0, 80)}`);
}

/** Replaces the version that was read. Undefined if someone else has replaced it since. */
export async function write<Value>(
  { bucket }: Storage,
  key: string,
  value: Value,
  over?: string,
): Promise<Stored<Value> | undefined> {
  const etag = await bucket.put(key, JSON.stringify({ format: FORMAT, ...value }), over);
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
    return changed === stored.value ? stored : write(storage, slot.key, changed, stored.etag);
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
  throw new Error(`Others kept writing ${key} first, ${MAX_ATTEMPTS} times in a row.`);
}
