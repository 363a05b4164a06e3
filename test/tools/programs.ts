import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';

const MISSING = 'is not on PATH. Run `source .ci/tools.sh` first.';

/** Gives the program's standard output, or throws with all that it printed. */
export async function run(program, args, { cwd, env } = {}) {
  const options = { cwd, env: { ...process.env, NO_COLOR: '1', ...env }, maxBuffer: 64 * 1024 * 1024 };
  try {
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    error.message = error.code === 'ENOENT' ? `${program} ${MISSING}` : `${error.message}\n${error.stdout}`;
    throw error;
  }
}

/** Call it while tests are being collected. The folder is deleted after them. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sg-guardrail-tools-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A new, empty moto on a free loopback port. */
export async function startMoto(env = {}) {
  const server = spawn('moto_server', ['-H', '127.0.0.1', '-p', '0'], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const url = await new Promise((resolve, reject) => {
    server.on('error', () => reject(new Error(`moto_server ${MISSING}`)));
    server.on('exit', (code) => reject(new Error(`moto_server ended with code ${code}.`)));
    createInterface(server.stderr).on('line', (line) => {
      const [, address] = /Running on (http:\/\/127\.0\.0\.1:\d+)/.exec(line) ?? [];
      if (address) resolve(address);
    });
  });
  return { url, stop: () => server.kill() && once(server, 'exit') };
}
