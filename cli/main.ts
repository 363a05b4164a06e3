#!/usr/bin/env node
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './program.js';

// The reader has gone (`| head`, a closed window). The command still ends properly: a drill has a group to delete.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

const exitCode = await run(process.argv.slice(2), process, { now: () => Date.now(), sleep });

// `run` may have given up on a request that is still open, and that must not keep a pipeline waiting.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
process.exit(exitCode);
