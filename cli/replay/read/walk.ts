import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BadInput } from '../../../files/bad-input.js';
import { naming } from '../../failure.js';

export interface FoundFile {
  path: string;
  /** False for a file that was only found in a folder, and so may be anything. */
  isNamed: boolean;
}

/**
 * The named files, and those below the named folders that are not hidden, each once. They come one at a time, so that
 * a trail of many files takes no more memory than one of few. Throws `Failure`.
 */
export function* filesAt(paths: readonly string[]): Generator<FoundFile> {
  const named = new Map(paths.map((path) => [resolve(path), path]));
  const walked = new Set<string>();

  function* below(folder: string): Generator<FoundFile> {
    // A link may lead back to a folder above it.
    const real = realpathSync(folder);
    if (walked.has(real)) return;
    walked.add(real);
    for (const name of naming(folder, () => namesIn(folder))) {
      const path = join(folder, name);
      if (name.startsWith('.') || named.has(resolve(path))) continue;
      const stats = statsOf(path);
      if (stats?.isDirectory()) yield* below(path);
      // A broken link may have led to a whole folder of logs, so it must give the error of a named file.
      else if (!stats || stats.isFile()) yield { path, isNamed: !stats };
    }
  }

  for (const path of named.values()) {
    if (statsOf(path)?.isDirectory()) yield* below(path);
    else yield { path, isNamed: true };
  }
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
