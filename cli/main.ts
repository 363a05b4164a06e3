#!/usr/bin/env node
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from './failure.js';
import { run } from './program.js';
import { standardStreams } from './standard-streams.js';

const { streams, finish } = standardStreams();
const exitCode = await run(process.argv.slice(2), streams, { now: () => Date.now(), sleep });
// `run` may have given up on a request that is still open, and that must not keep a pipeline waiting.
process.exit((await finish()) ? exitCode : EXIT.broken);
