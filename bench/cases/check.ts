import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../infra/bundles.js';
import { type Figure, interleaved, type Spent, tenfold } from '../figure.js';
import { largePlan } from '../plans/large-plan.js';
import { runNode, script } from '../process/node.js';
import { scratchFile } from '../scratch-file.js';

function checking(rules: number, groups: number): () => Promise<Spent> {
  const file = scratchFile(`plan-${rules}-${groups}.json`);
  writeFileSync(file, largePlan({ rules, groups }));
  const policy = scratchFile('largest-quota.yaml');
  writeFileSync(policy, 'rulesPerGroup: 1000');
  const reporter = pathToFileURL(script('report-at-exit.mjs')).href;
  const program = join(PACKAGE_ROOT, 'dist/cli/main.js');
  return async () => {
    const { stdout, stderr } = await runNode(
      '--import',
      reporter,
      program,
      'check',
      file,
      '--policy',
      policy,
      '--json',
    );
    if (!(JSON.parse(stdout).rules >= rules)) throw new Error(`check did not read ${rules} rules: ${stdout}`);
    return JSON.parse(stderr);
  };
}

export async function check(): Promise<Figure[]> {
  const what = '`check`, 10,000 rules against 1,000';
  return [
    ...tenfold(`${what}, 50 to a group`, await interleaved(3, checking(10_000, 200), checking(1000, 20))),
    ...tenfold(`${what}, in 10 groups`, await interleaved(3, checking(10_000, 10), checking(1000, 10))),
  ];
}
