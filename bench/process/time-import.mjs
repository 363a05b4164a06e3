import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { cpuMs } from './usage.mjs';

const [, , file] = process.argv;
const before = cpuMs();
// `import` would also scan a CommonJS file for its exports, and so flatter whatever is compared with it.
if (file.endsWith('.cjs')) createRequire(import.meta.url)(file);
else await import(pathToFileURL(file).href);
console.log(cpuMs() - before);
