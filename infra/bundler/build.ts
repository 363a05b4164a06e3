import { buildFunctions } from './functions.js';

await buildFunctions();
