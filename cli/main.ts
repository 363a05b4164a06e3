#!/usr/bin/env node
import { fstatSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from './failure.js';
import { run } from './program.js';
import type { Streams } from './terminal.js';

/** As after `| head`, or when the window is closed. */
const READER_GONE = ['EPIPE', 'EIO'];

const isFile = fstatSync(1).isFile();
const stdout = isFile ? fileOutput() : process.stdout;
const { stderr } = process;

// Whatever becomes of its output, the command ends properly: a drill has a group to delete.
let writeError: string | undefined;
stdout.on('error', ({ code = 'no reason given' }: NodeJS.ErrnoException) => {
  if (isFile || !READER_GONE.includes(code)) writeError ??= code;
});
stderr.on('error', () => {});

const streams: Streams = {
  // Opening it makes a pipe non-blocking, which would break `check -` and the deploy under `run`.
  get stdin() {
    return process.stdin;
  },
  stdout,
  stderr,
};
const exitCode = await run(process.argv.slice(2), streams, { now: () => Date.now(), sleep });

await flushed(stdout);
if (writeError)
  stderr.write(`error: Standard output cannot be written (${writeError}), so the answer is missing or cut short.\n`);
await flushed(stderr);
// `run` may have given up on a request that is still open, and that must not keep a pipeline waiting.
process.exit(writeError ? EXIT.broken : exitCode);

/** Node's own stream for a file does not notice when only a part of a write fits on the disk. */
function fileOutput(): Writable {
  return new Writable({
    write(chunk: Buffer, _encoding, done): void {
      try {
        writeFileSync(1, chunk);
      } catch (error) {
        done(error as Error);
        return;
      }
      done();
    },
  });
}

async function flushed(stream: Writable): Promise<void> {
  // Even an empty write can fail, and a command that printed nothing has lost nothing.
  if (stream.writableLength > 0) await new Promise((done) => stream.write('', done));
  // A failed write is reported a tick later.
  await nextTurn();
}
