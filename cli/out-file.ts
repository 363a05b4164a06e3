import { createWriteStream, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { plainText } from '../core/alerts/plain-text.js';
import { badInput, type Failure } from './failure.js';
import type { Terminal } from './terminal.js';

const ENDINGS: Record<string, string[]> = { html: ['.html', '.htm'], csv: ['.csv'], json: ['.json'], text: ['.txt'] };

/** The one that was asked for, or that the file's name ends in, or the first. It checks `--out` before the work begins. */
export function formatFor<Format extends string>(
  { format, out }: { format?: Format; out?: string },
  formats: readonly [Format, ...Format[]],
  terminal: Terminal,
): Format {
  const ending = extname(out ?? '').toLowerCase();
  const chosen = format ?? (ending ? formats.find((each) => ENDINGS[each]?.includes(ending)) : formats[0]);
  if (!chosen)
    throw refusal(out ?? '', `does not say which format to write. Add --format with one of ${formats.join(', ')}.`);
  if (out !== undefined) requireWritable(out);
  else if (chosen === 'html' && terminal.answersOnScreen)
    throw badInput('A page is of no use in a terminal. Add --out report.html, or give another --format.');
  return chosen;
}

function requireWritable(path: string): void {
  const [file, folder] = [path, dirname(path)].map((each) => statSync(each, { throwIfNoEntry: false }));
  if (file && !file.isFile()) throw refusal(path, 'is not a file. Name a file, or leave --out out.');
  if (!folder?.isDirectory()) throw refusal(path, 'is in a folder that does not exist.');
}

/** A file that is there stays as it is until the new one is whole. */
export async function writeOut(path: string, parts: Iterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}.draft`;
  try {
    await pipeline(parts, createWriteStream(draft));
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    const { code, syscall } = cause as NodeJS.ErrnoException;
    throw syscall ? refusal(path, `cannot be written (${code}).`) : cause;
  }
}

function refusal(path: string, why: string): Failure {
  return badInput(`--out ${plainText(path)} ${why}`);
}
