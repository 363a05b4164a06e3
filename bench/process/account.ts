import { Account } from '../../sandbox/account.js';
import { takeHost } from '../../sandbox/host.js';
import type { Code } from '../../sandbox/lambda/thread.js';
import { Organization } from '../../sandbox/organization/organization.js';
import { Partition } from '../../sandbox/partition.js';
import { FunctionProcess } from './function-process.js';

/** Gives `use` a partition whose functions each run in a process of their own. */
async function withPartition<Value>(use: (partition: Partition) => Promise<Value>): Promise<Value> {
  const warm = new Map<FunctionProcess, string>();
  const processes = {
    take(code: Code): FunctionProcess {
      const [found] = [...warm].find(([one, key]) => one.alive && key === JSON.stringify(code)) ?? [];
      return found && warm.delete(found) ? found : new FunctionProcess(code, partition.clock);
    },
    giveBack: (code: Code, one: FunctionProcess): unknown => warm.set(one, JSON.stringify(code)),
    clear(): void {
      for (const one of warm.keys()) one.kill();
      warm.clear();
    },
  };
  const partition: Partition = new Partition(Object.assign(await takeHost(), { threads: processes }), Date.now());
  try {
    return await use(partition);
  } finally {
    await partition.stop();
    processes.clear();
  }
}

/** An empty account that has a trail. */
export function withAccount<Value>(use: (account: Account) => Promise<Value>): Promise<Value> {
  return withPartition((partition) => {
    const account = new Account(partition);
    account.cloudtrail.trails.push({ name: 'management-events', logging: true });
    return use(account);
  });
}

/** An organization with one member, and nothing deployed. */
export function withOrganization<Value>(use: (organization: Organization) => Promise<Value>): Promise<Value> {
  return withPartition((partition) => use(new Organization(partition, {})));
}
