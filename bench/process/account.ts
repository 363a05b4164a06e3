import { Account } from '../../sandbox/account.js';
import { takeHost } from '../../sandbox/host.js';
import type { Code } from '../../sandbox/lambda/thread.js';
import { Partition } from '../../sandbox/partition.js';
import { FunctionProcess } from './function-process.js';

/** Gives `use` an empty account that has a trail, and whose functions each run in a process of their own. */
export async function withAccount<Value>(use: (account: Account) => Promise<Value>): Promise<Value> {
  const warm = new Map<FunctionProcess, string>();
  const processes = {
    take({ file, ...code }: Code): FunctionProcess {
      const [found] = [...warm].find(([one, itsFile]) => one.alive && itsFile === file) ?? [];
      return found && warm.delete(found) ? found : new FunctionProcess({ file, ...code }, account.clock);
    },
    giveBack: ({ file }: Code, one: FunctionProcess): unknown => warm.set(one, file),
    clear(): void {
      for (const one of warm.keys()) one.kill();
      warm.clear();
    },
  };
  const account: Account = new Account(
    new Partition(Object.assign(await takeHost(), { threads: processes }), Date.now()),
  );
  account.cloudtrail.trails.push({ name: 'management-events', logging: true });
  try {
    return await use(account);
  } finally {
    await account.stop();
    processes.clear();
  }
}
