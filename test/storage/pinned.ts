import { readdirSync, readFileSync } from 'node:fs';

/** A bucket as one format wrote it: each object's text, by its key. */
export function pinnedBucket(format) {
  const folder = `test/storage/format-${format}`;
  const keys = readdirSync(folder, { recursive: true }).filter((key) => /\.jsonl?$/.test(key));
  return new Map(keys.sort().map((key) => [key, readFileSync(`${folder}/${key}`, 'utf8')]));
}
