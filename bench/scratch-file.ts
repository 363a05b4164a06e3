import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../infra/bundles.js';

/** Under dist/, which Git ignores, and outside what the package ships. */
export function scratchFile(name: string): string {
  const folder = join(PACKAGE_ROOT, 'dist', 'bench');
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}
