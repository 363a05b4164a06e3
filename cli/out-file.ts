import { randomUUID } from 'node:crypto';
import { accessSync, constants, lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { type FileHandle, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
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
  if (out !== undefined) destinationOf(out);
  else if (chosen === 'html' && terminal.answersOnScreen)
    throw badInput('A page is of no use in a terminal. Add --out report.html, or give another --format.');
  return chosen;
}

/** The file that the name leads to through any links, and what is there now. Throws `Failure`. */
function destinationOf(out: string): { path: string; old?: Stats } {
  try {
    const old = statSync(out, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw refusal(out, 'is not a file. Name a file, or leave --out out.');
    // `realpath` alone fails on a link whose target is yet to be written.
    let path = out;
    while (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
      path = resolve(realpathSync.native(dirname(path)), readlinkSync(path));
    accessSync(`${dirname(path)}/`, constants.W_OK);
    return { path, old };
  } catch (cause) {
    throw explained(out, cause);
  }
}

/** A file that is there stays as it is until the new one is whole. */
export async function writeOut(out: string, parts: Iterable<string>): Promise<void> {
  const { path, old } = destinationOf(out);
  const draft = join(dirname(path), `sg-guardrail-${randomUUID()}.draft`);
  try {
    const file = await open(draft, 'wx', old ? 0o600 : 0o666);
    try {
      await writeFile(file, parts);
      if (old) await copyRights(old, file);
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true });
    throw explained(out, cause);
  }
}

/** Only root may give a file away, and only a member may choose its group. Another group gets none of the old one's rights. */
async function copyRights({ uid, gid, mode }: Stats, file: FileHandle): Promise<void> {
  await Promise.allSettled([file.chown(-1, gid), file.chown(uid, -1)]);
  const now = await file.stat();
  // A disk that has no modes may refuse to set one.
  if (now.mode !== mode) await file.chmod(mode & (now.gid === gid ? 0o777 : 0o707));
}

function explained(out: string, cause: unknown): unknown {
  const { code, syscall } = cause as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return refusal(out, 'is in a folder that does not exist.');
  return syscall ? refusal(out, `cannot be written (${code}).`) : cause;
}

function refusal(path: string, why: string): Failure {
  return badInput(`--out ${plainText(path)} ${why}`);
}
