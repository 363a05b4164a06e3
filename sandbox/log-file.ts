import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ACCOUNT, REGION } from './identity.js';

/** Writes records, each given as its JSON, where and as CloudTrail would deliver them at that time. Gives the path. */
export function writeLogFile(root: string, at: number, records: readonly string[]): string {
  const time = new Date(at).toISOString();
  const folder = join(root, 'AWSLogs', ACCOUNT, 'CloudTrail', REGION, ...time.slice(0, 10).split('-'));
  const stamp = time.slice(0, 16).replace(/[-:]/g, '');
  const path = join(folder, `${ACCOUNT}_CloudTrail_${REGION}_${stamp}Z_${at.toString(36)}.json.gz`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, gzipSync(`{"Records":[${records.join(',')}]}`));
  return path;
}
