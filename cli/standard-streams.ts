import { fstatSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Streams } from './terminal.js';

/** As after `| head`, or when the window is closed. */
const READER_GONE = ['EPIPE', 'EIO'];

/**
 * The process's own streams. Whatever becomes of its output, a command ends properly: a drill has a group to delete.
 * `finish` waits for what was written, and tells whether the answer was taken. If not, it has said why.
 */
export function standardStreams(): { streams: Streams; finish(): Promise<boolean> } {
  const isFile = fstatSync(1).isFile();
  const stdout = isFile ? fileOutput() : process.stdout;
  const { stderr } = process;
  let writeError: string | undefined;
  stdout.on('error', ({ code = 'no reason given' }: NodeJS.ErrnoException) => {
    if (isFile || !READER_GONE.includes(code)) writeError ??= code;
  });
  stderr.on('error', () => {});

  return {
    streams: {
      // Opening it makes a pipe non-blocking, which would break `check -` and the deploy under `run`.
      get stdin() {
        return process.stdin;
      },
      stdout,
      stderr,
    },
    async finish() {
      await flushed(stdout);
      if (writeError)
        stderr.write(
          `error: Standard output cannot be written (${writeError}), so the answer is missing or cut short.\n`,
        );
      await flushed(stderr);
      return !writeError;
    },
  };
}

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
