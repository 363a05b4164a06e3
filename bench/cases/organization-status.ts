import { PAYMENTS } from '../../sandbox/organization/landscape.js';
import type { Organization } from '../../sandbox/organization/organization.js';
import { exactly, type Figure, middle, noted, number, ratio, type Spent, sum, tenfold } from '../figure.js';
import { growFleet } from '../fleet.js';
import { withOrganization } from '../process/account.js';
import { runCommand } from '../process/command.js';
import { usageOf } from '../process/function-process.js';
import { FULL_GROUP, install, seedGroups } from '../region.js';

const ROUNDS = 3;

interface Run extends Spent {
  elapsedMs: number;
  s3Requests: number;
  memberCalls: number;
}

async function measure(organization: Organization, installs: number): Promise<Run> {
  const { hub } = organization;
  organization.forget();
  hub.coolDown();
  const { stdout, elapsedMs, cpuMs, peakMb } = await runCommand(hub, ['status', '--org', '--json']);
  const shown = JSON.parse(stdout).installs.filter(({ state }: { state: string }) => state === 'ok').length;
  if (shown !== installs) throw new Error(`status --org showed ${shown} of ${installs} installs as ok.`);
  const usages = hub.lambda.invocations.map(({ result }) => usageOf(result));
  // A call to a member takes its credentials, and so a role, or names its account.
  const calls = organization.requests(
    ({ identity, service, input }) =>
      identity.account !== hub.place.account ||
      service === 'sts' ||
      /:\d{12}:/.test(JSON.stringify(input).replaceAll(hub.place.account, '')),
  );
  return {
    cpuMs: cpuMs + sum(usages.map((usage) => usage.cpuMs)),
    peakMb: peakMb + Math.max(...usages.map((usage) => usage.peakMb)),
    elapsedMs,
    s3Requests: hub.requests({ service: 's3' }).length,
    memberCalls: calls.length,
  };
}

function runsWith(installs: number): Promise<Run[]> {
  return withOrganization(async (organization) => {
    seedGroups(organization.account(PAYMENTS), 100, FULL_GROUP);
    await install(organization);
    // Without a subscriber the command would exit 1.
    organization.hub.subscriptions.push({ deliver: () => {} });
    await growFleet(organization, installs);
    organization.clock.run();
    const runs: Run[] = [];
    while (runs.length < ROUNDS) runs.push(await measure(organization, installs));
    return runs;
  });
}

export async function organizationStatus(): Promise<Figure[]> {
  const [large, small] = [await runsWith(1000), await runsWith(100)];
  const what = '`status --org`, 1,000 installs';
  return [
    noted(what, `${number(middle(large, 'elapsedMs') / 1000)} s elapsed`),
    exactly(`${what}: calls to members`, sum(large.map(({ memberCalls }) => memberCalls)), 0),
    ...tenfold(`${what} against 100`, [large, small]),
    ratio(`${what} against 100: S3 requests`, middle(large, 's3Requests'), middle(small, 's3Requests'), 'requests', 10),
  ];
}
