import { statSync } from 'node:fs';
import { bundlePath } from '../../infra/bundles.js';
import { fourClients } from '../baselines.js';
import { atMost, type Figure, interleaved, median, noted, number, ratio } from '../figure.js';
import { withAccount } from '../process/account.js';
import { usageOf } from '../process/function-process.js';
import { runNode, script } from '../process/node.js';
import { FULL_GROUP, failReplace, install, requireRules, rulesOf } from '../region.js';

export function bundleSize(): Figure {
  return atMost('Guard bundle', statSync(bundlePath('guard')).size / 1000, 600, { unit: 'kB' });
}

export async function coldStart(): Promise<Figure[]> {
  const importing = (file: string) => async (): Promise<number> =>
    Number((await runNode(script('time-import.mjs'), file)).stdout);
  const [guard, baseline] = await interleaved(9, importing(bundlePath('guard')), importing(await fourClients()));
  return [
    ratio('Importing the guard, against the four SDK clients', median(guard), median(baseline), 'ms CPU', 0.25),
    bundleSize(),
    ...(await coldRestore()),
  ];
}

function coldRestore(): Promise<Figure[]> {
  return withAccount(async (account) => {
    const db = account.seed({ ingress: rulesOf(0, FULL_GROUP) });
    await install(account);
    await failReplace(account, db);
    await account.settle();
    requireRules(db, FULL_GROUP);
    const usages = account.lambda.invocations.map(({ result }) => usageOf(result));
    const first = usageOf(account.lambda.invocations[0]?.result);
    return [
      atMost('Guard memory after restoring 60 rules', Math.max(...usages.map(({ peakMb }) => peakMb)), 100, {
        unit: 'MB',
      }),
      noted("A cold guard, from Node's start to the alert about 60 rules", `${number(first.lifetimeCpuMs)} ms CPU`),
    ];
  });
}
