import { writeSync } from 'node:fs';
import { cpuMs, peakMb } from './usage.mjs';

process.on('exit', () => writeSync(2, JSON.stringify({ cpuMs: cpuMs(), peakMb: peakMb() })));
