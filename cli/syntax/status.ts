import type { Command } from 'commander';
import type { GlobalOptions } from '../session.js';
import { GROUP } from './arguments.js';
import type { Runner } from './runner.js';

export function addStatusCommand(program: Command, { connect, overview, exitWith }: Runner): void {
  program
    .command('status')
    .description('show open incidents, quarantines, pauses and whether the guardrail can see')
    .argument('[group]', `${GROUP}: read it afresh, and say what it lacks or whether a wipe would be restored`)
    .option('--org', "every install of the organization, from the hub's account and region")
    .action(async (group, { org }, command) => {
      if (!org) return exitWith((await import('../commands/status.js')).status(await connect(), group));
      const { account, stack } = program.opts<GlobalOptions>();
      if ((group ?? account ?? stack) !== undefined)
        command.error('error: --org takes no group, --account or --stack; for one member, leave --org out');
      await exitWith(overview());
    });
}
