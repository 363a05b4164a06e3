import { buildFunctions } from './functions.js';
import { buildCommandLine, buildConstruct } from './package.js';

const PARTS: Record<string, () => Promise<void>> = {
  functions: buildFunctions,
  cli: buildCommandLine,
  construct: buildConstruct,
};

// With no argument, every part.
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
await Promise.all(
  names.map((name) => {
    const build = PARTS[name];
    if (!build) throw new Error(`${name} is not a part of the build. Use ${Object.keys(PARTS).join(', ')}.`);
    return build();
  }),
);
