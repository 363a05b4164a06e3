import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { VERSION } from '../../infra/bundles.js';
import { badInput, type Failure } from '../failure.js';
import { CODE_FOLDER, type Files, type Layout } from './layout.js';

const MANIFEST = 'sg-guardrail.json';

/** Whatever a manifest says, no other file is ever deleted. */
const OWN_PATH = /^(sg-guardrail\.tf|[\w-]+\.template\.json|code\/[\w-]+-[0-9a-f]{16}\.(zip|json))$/;

const manifestSchema = z.object({ files: z.array(z.string().regex(OWN_PATH)) });

/** Replaces the files of an earlier export, which its manifest lists, and no others. */
export function writeFolder(folder: string, layout: Layout, files: Files): void {
  const exists = (path: string): boolean => lstatSync(join(folder, path), { throwIfNoEntry: false }) !== undefined;
  const writeManifest = (paths: string[]): void =>
    writeFileSync(
      join(folder, MANIFEST),
      `${JSON.stringify({ version: VERSION, ...layout, files: paths }, null, 2)}\n`,
    );
  try {
    const earlier = exists(MANIFEST) ? earlierFiles(folder) : [];
    const paths = Object.keys(files);
    const taken = paths.find((path) => exists(path) && !earlier.includes(path));
    if (taken) throw notOurs(join(folder, taken));

    mkdirSync(join(folder, CODE_FOLDER), { recursive: true });
    // If this export is cut short, the next still knows every file for its own.
    writeManifest([...new Set([...earlier, ...paths])]);
    for (const path of earlier) rmSync(join(folder, path), { force: true });
    for (const [path, contents] of Object.entries(files)) writeFileSync(join(folder, path), contents);
    writeManifest(paths);
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    throw syscall ? badInput(`--out ${folder} is not a folder that can be written (${code}).`) : cause;
  }
}

function earlierFiles(folder: string): string[] {
  const path = join(folder, MANIFEST);
  const text = readFileSync(path, 'utf8');
  try {
    return manifestSchema.parse(JSON.parse(text)).files;
  } catch {
    throw notOurs(path);
  }
}

function notOurs(path: string): Failure {
  return badInput(`${path} is not as an export wrote it, so nothing was written. Move it away, or give another --out.`);
}
