import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../core/group-by.js';
import { DAY } from '../../core/time.js';
import { writeLogFile } from '../../sandbox/log-file.js';
import { history } from './history.js';
import { otherRecord } from './other-records.js';

interface LogSize {
  files: number;
  recordsPerFile: number;
  /** How many of the records change a security group. */
  calls: number;
}

export interface LargeLogs {
  folder: string;
  listing: string;
  failedReplaces: number;
}

const END = Date.UTC(2026, 9, 1);
const START = END - 90 * DAY;

/** Replaces `root` with 90 days of log files, and the listing that was made at their end. */
export function writeLargeLogs(root: string, { files, recordsPerFile, calls }: LogSize): LargeLogs {
  rmSync(root, { recursive: true, force: true });
  const span = (END - START) / files;
  const { records, listing, failedReplaces } = history(calls, START, END);
  const byFile = groupBy(records, ({ at }) => Math.floor((at - START) / span));
  for (let file = 0; file < files; file++) {
    const ours = (byFile.get(file) ?? []).map(({ text }) => text);
    const others = Array.from({ length: recordsPerFile - ours.length }, (_, n) =>
      otherRecord(file * recordsPerFile + n, START + span * (file + n / recordsPerFile)),
    );
    writeLogFile(root, Math.floor(START + span * (file + 1)), others.toSpliced(file % others.length, 0, ...ours));
  }
  const path = join(root, 'groups.json');
  writeFileSync(path, JSON.stringify(listing, null, 4));
  utimesSync(path, new Date(END), new Date(END));
  return { folder: join(root, 'AWSLogs'), listing: path, failedReplaces };
}
