import { cpus, loadavg, totalmem } from 'node:os';
import { check } from './cases/check.js';
import { coldStart } from './cases/cold-start.js';
import { cost } from './cases/cost.js';
import { largeGroup } from './cases/large-group.js';
import { ledger } from './cases/ledger.js';
import { organizationCost } from './cases/organization-cost.js';
import { organizationStatus } from './cases/organization-status.js';
import { replay } from './cases/replay.js';
import { pathToAuthorize, writesOfRestore } from './cases/restore.js';
import { failedDeploy } from './cases/run.js';
import { storms } from './cases/storm.js';
import { beyondTheQuota, largestAccount } from './cases/sweep.js';
import { type Figure, misses, number } from './figure.js';
import { withAccount } from './process/account.js';
import { runNode } from './process/node.js';

const CASES: Record<string, () => Promise<Figure[]>> = {
  'cold-start': coldStart,
  restore: async () => [...(await withAccount(pathToAuthorize)), ...(await withAccount(writesOfRestore))],
  run: () => withAccount(failedDeploy),
  storm: storms,
  'large-group': largeGroup,
  sweep: largestAccount,
  'sweep-10000': beyondTheQuota,
  check,
  ledger,
  replay,
  cost,
  'org-status': organizationStatus,
  'org-cost': organizationCost,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(CASES, name));
if (unknown) {
  console.error(`${unknown} is not a benchmark. Use ${Object.keys(CASES).join(', ')}.`);
  process.exit(2);
}

const node = (await runNode('--version')).stdout.trim();
const machine = `${cpus().length} × ${cpus()[0]?.model}, ${number(totalmem() / 2 ** 30)} GiB, ${process.platform} ${process.arch}`;
console.log(`Measured on ${machine}, with Node ${node}, at a load average of ${number(loadavg()[0] ?? 0)}.\n`);
console.log('| Name | What | Measured | Target |\n|---|---|---|---|');

const figures: Figure[] = [];
for (const [name, measure] of Object.entries(CASES).filter(([name]) => asked.length === 0 || asked.includes(name))) {
  const rows = await measure().catch((error: Error): Figure[] => {
    console.error(error);
    return [{ what: 'The run itself', measured: 'failed', target: 'ends', missed: true }];
  });
  for (const { what, measured, target, missed } of rows) {
    console.log(`| \`${name}\` | ${what} | ${measured} | ${target}${missed ? ': **missed**' : ''} |`);
  }
  figures.push(...rows);
}

const missed = misses(figures).length;
console.log(
  `\n${missed === 0 ? 'Every target is met' : `Targets missed: ${missed}`}. It took ${number(process.uptime())} s.`,
);
process.exitCode = missed === 0 ? 0 : 1;
