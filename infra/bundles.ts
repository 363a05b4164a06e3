import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const FUNCTION_NAMES = [
  'guard',
  'sweep',
  'control',
  'reader',
  'ledger',
  'channels',
  'forward',
  'hub',
  'overview',
] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];

/** Found by the package's name, because this code runs from the source tree and from several places in dist/. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('sg-guardrail/package.json'));

export const VERSION: string = createRequire(import.meta.url)('sg-guardrail/package.json').version;

export function bundlePath(name: FunctionName): string {
  return join(PACKAGE_ROOT, 'dist', 'functions', name, 'index.mjs');
}
