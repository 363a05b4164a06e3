import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BadInput } from '../../../files/bad-input.js';
import { naming } from '../../failure.js';

export interface FoundFile {
  path: string;
  /** False for a file that was only found in a folder, and so may be anything. */
  isNamed: boolean;
}

/** The named files, and those below the named folders that are not hidden, each once. Throws `Failure`. */
export function filesAt(paths: readonly string[]): FoundFile[] {
  const files = new Map<string, FoundFile>();
  const walked = new Set<string>();
  const add = (path: string, isNamed: boolean): void => {
    const stats = statsOf(path);
    if (stats?.isDirectory()) walk(path);
    else if (isNamed || (stats?.isFile() !== false && !files.has(resolve(path))))
      files.set(resolve(path), { path, isNamed });
  };
  const walk = (folder: string): void => {
    // A link may lead back to a folder above it.
    const real = realpathSync(folder);
    if (walked.has(real)) return;
    walked.add(real);
    for (const name of naming(folder, () => namesIn(folder))) if (!name.startsWith('.')) add(join(folder, name), false);
  };
  for (const path of paths) add(path, true);
  return [...files.values()];
}

/** Undefined on any error, which reading the file then puts in words. */
function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new BadInput(`is a folder that cannot be read (${code}). Check its permissions.`, { cause });
  }
}
