import { PROPERTIES } from '../properties/all.js';
import { failedHistories, untested, waiverShares } from '../tally.js';
import { command, type Options } from './options.js';
import { Pool } from './pool.js';
import { replay } from './replay.js';
import { printCounts, printFailures } from './summary.js';

/** A shorter run is a replay, and cannot be expected to reach every property. */
const REACHES_ALL = 300;
const PROGRESS_EVERY = 5000;
const MOST_ANNOUNCED = 20;

const {
  count,
  seed,
  threads,
  fixture,
  kind = '',
} = command('simulate', 100_000)
  .option('--fixture <file>', 'play a saved history instead')
  .option('--kind <words>', 'shrink only the failures whose kind has these words')
  .parse()
  .opts<Options & { fixture?: string; kind?: string }>();
if (fixture) process.exit((await replay(fixture)) ? 0 : 1);

const pool = await Pool.start(Math.min(threads, count));
let reported = 0;
let announced = 0;
const tally = await pool.search(seed, count, ({ histories, failures }) => {
  for (const failure of failures.slice(announced, MOST_ANNOUNCED))
    console.error(`Seed ${failure.seed} failed: ${failure.kind}`);
  announced = failures.length;
  if (histories >= reported + PROGRESS_EVERY) {
    reported = histories;
    console.error(`${histories} of ${count} played, ${failedHistories(failures)} failed`);
  }
  return true;
});
const { user, system } = process.cpuUsage();

const { histories, failures } = tally;
printCounts(tally, PROPERTIES);
await printFailures(failures, async (failure) => (failure.kind.includes(kind) ? pool.explain(failure) : 'Not shrunk.'));
await pool.stop();

const missed = count >= REACHES_ALL ? untested(tally, PROPERTIES) : [];
if (missed.length > 0) console.log(`Never put to the test: ${missed.join(', ')}`);
const overCap = waiverShares(tally, PROPERTIES).filter(({ isOver }) => isOver);
for (const { property, waiver } of overCap) console.log(`Over its cap: the waiver ${waiver} of ${property}`);
const cost = ((user + system) / 1000 / histories).toFixed(1);
console.log(`\n${histories} histories from seed ${seed}, ${failedHistories(failures)} failed. ${cost} ms of CPU each.`);
process.exitCode = failures.length + missed.length + overCap.length > 0 ? 1 : 0;
