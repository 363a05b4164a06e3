import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders: string[] = [];

function removeFolders(): void {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

/** It lasts as long as the process, as the warm threads that run code from it do. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sg-guardrail-synth-'));
  if (folders.push(folder) === 1) process.once('exit', removeFolders);
  return folder;
}
