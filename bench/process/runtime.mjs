// Stands in for Lambda's runtime. It is plain JavaScript, so that no loader adds to the time or the memory.
import { pathToFileURL } from 'node:url';
import { cpuMs, peakMb } from './usage.mjs';

const [, , file, exportName] = process.argv;
const realNow = Date.now;
let now = realNow;
Date.now = () => now();
globalThis.Date = new Proxy(Date, {
  construct: (target, given, newTarget) => Reflect.construct(target, given.length ? given : [now()], newTarget),
});

let log = '';
process.stdout.write = process.stderr.write = (chunk) => {
  log += chunk;
  return true;
};

process.on('disconnect', () => process.exit());
process.on('message', async ({ payload, context, deadline, time, offset }) => {
  now = offset === undefined ? () => time : () => realNow() + offset;
  log = '';
  try {
    const handler = (await import(pathToFileURL(file).href))[exportName];
    const [cpuBefore, started] = [cpuMs(), performance.now()];
    const answer = await handler(JSON.parse(payload), { ...context, getRemainingTimeInMillis: () => deadline - now() });
    const usage = {
      cpuMs: cpuMs() - cpuBefore,
      wallMs: performance.now() - started,
      lifetimeCpuMs: cpuMs(),
      peakMb: peakMb(),
    };
    process.send({ log, result: { payload: JSON.stringify(answer) ?? 'null', usage } });
  } catch (error) {
    process.send({ log, result: { error: { errorType: error.name, errorMessage: error.stack } } });
  }
});
