import { MUTANTS } from './mutants.js';
import { command, type Options } from './options.js';
import { planting } from './planting.js';
import { Pool } from './pool.js';

const program = command('simulate:mutants', 5000).argument('[words]', 'only the bugs whose description has these');
const { count, seed, threads } = program.parse().opts<Options>();
const [words = ''] = program.args;
const chosen = MUTANTS.filter(({ bug }) => bug.includes(words)).map((mutant) => ({
  ...mutant,
  plugin: planting(mutant),
}));
if (chosen.length === 0) program.error(`No bug's description has "${words}".`);

const original = await Pool.start(1);
for (const { bug, plugin } of chosen) {
  const pool = await Pool.start(threads, [plugin]);
  let next = seed;
  let verdict: string | undefined;
  while (!verdict && next < seed + count) {
    const { failures, histories } = await pool.search(next, seed + count - next, (tally) => !tally.failures.length);
    next += histories;
    for (const failure of failures) {
      // A history that fails without the bug says nothing about it.
      if (verdict || (await original.search(failure.seed, 1, () => true)).failures.length > 0) continue;
      verdict = `caught after ${failure.seed - seed + 1} histories by ${failure.kind}`;
    }
  }
  await pool.stop();
  console.log(`${bug}: ${verdict ?? `SURVIVED ${count} histories`}`);
  if (!verdict) process.exitCode = 1;
}
await original.stop();
