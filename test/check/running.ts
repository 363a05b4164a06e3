import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, vi } from 'vitest';
import { runCheck } from '../../cli/check/command.js';

/** Call it while tests are being collected. `saved` writes text, bytes or a value as JSON, and gives the path. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'check-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const saved = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return path;
  };
  return { folder, saved };
}

export async function run(files, options = {}) {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  const code = await runCheck(files, { format: 'text', ...options }, process);
  const [out, error] = spies.map((spy) => spy.mock.calls.map(([chunk]) => chunk).join(''));
  vi.restoreAllMocks();
  return { code, out, error };
}

export async function reported(files, options = {}) {
  const { code, out, error } = await run(files, { ...options, format: 'json' });
  if (!out) throw new Error(error);
  return { code, ...JSON.parse(out) };
}
