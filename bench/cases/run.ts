import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { PACKAGE_ROOT } from '../../infra/bundles.js';
import type { Account } from '../../sandbox/account.js';
import type { Group } from '../../sandbox/group.js';
import { PERSONAS } from '../../sandbox/personas.js';
import { atMost, exactly, type Figure, median, noted, number } from '../figure.js';
import { plan, replaced } from '../plans/plans.js';
import { NODE } from '../process/node.js';
import { FULL_GROUP, failReplace, install, requireRules, seedGroups } from '../region.js';
import { scratchFile } from '../scratch-file.js';

const EVENT_SECONDS = 45;
const ROUNDS = 3;
/** A deploy that fails when its input ends. */
const DEPLOY = "console.log('started'); process.stdin.resume().on('end', () => process.exit(1));";

export async function failedDeploy(account: Account): Promise<Figure[]> {
  const [alone, ...others] = seedGroups(account, 1 + ROUNDS, FULL_GROUP);
  await install(account);
  account.events.delays = () => [EVENT_SECONDS];
  const unaided = alone ? await withoutRun(account, alone) : Number.NaN;

  account.clock.run();
  const times: number[] = [];
  for (const db of others) times.push(await withRun(account, db));
  account.forget();
  await account.settle();
  const what = `Failed deploy, events ${EVENT_SECONDS} s late`;
  return [
    noted(`${what}: from its exit to the Authorize, without \`run\``, `${number(unaided)} s`),
    atMost(`${what}: the same with \`run\``, median(times), EVENT_SECONDS - 1, { unit: 's' }),
    exactly(
      `${what}: writes and alerts that the events then cause`,
      account.writes().length + account.alerts().length,
      0,
    ),
  ];
}

async function withoutRun(account: Account, db: Group): Promise<number> {
  await failReplace(account, db);
  const endedAt = account.clock.now();
  await account.settle();
  return secondsToAuthorize(account, db, endedAt);
}

async function withRun(account: Account, db: Group): Promise<number> {
  const file = scratchFile('failing-plan.json');
  const changes = db.ingress().map(({ fromPort: from_port, toPort: to_port, peer }, at) => {
    const rule = {
      type: 'ingress',
      security_group_id: db.id,
      protocol: 'tcp',
      from_port,
      to_port,
      cidr_blocks: [peer],
    };
    return replaced(`aws_security_group_rule.r${at}`, rule, rule);
  });
  writeFileSync(file, JSON.stringify(plan(changes)));
  const args = [join(PACKAGE_ROOT, 'dist/cli/main.js'), 'run', '--plan', file, '--', NODE, '-e', DEPLOY];
  const child = spawn(NODE, args, { env: account.environment(PERSONAS.terraform) });
  const said = text(child.stderr);
  await Promise.race([once(child.stdout, 'data'), said]);
  await failReplace(account, db);
  const endedAt = account.clock.now();
  child.stdin.end();
  if (!(await said).includes(`${FULL_GROUP} rules restored`)) throw new Error(`run did not restore: ${await said}`);
  return secondsToAuthorize(account, db, endedAt);
}

function secondsToAuthorize(account: Account, db: Group, endedAt: number): number {
  requireRules(db, FULL_GROUP);
  const authorize = account.writes().find(({ input }) => input.GroupId === db.id);
  return ((authorize?.at ?? Number.NaN) - endedAt) / 1000;
}
