import { type Command, Option } from 'commander';
import type { GlobalOptions } from '../session.js';
import { Terminal } from '../terminal.js';
import type { Runner } from './runner.js';

export function addExportCommand(program: Command, { exitWith, streams }: Runner): void {
  program
    .command('export')
    .description('write the stack for CloudFormation or Terraform, to install without the CDK')
    .addOption(
      new Option('--format <format>', 'what will deploy it')
        .choices(['cloudformation', 'terraform'])
        .makeOptionMandatory(),
    )
    .requiredOption('--out <folder>', 'where to write; an earlier export there is replaced')
    .option('--policy <file>', 'the settings to apply')
    .action(async (options, command) => {
      const { json, stack, account, profile, region } = program.opts<GlobalOptions>();
      if (json) command.error('error: export has no JSON output');
      if (stack !== undefined) command.error('error: export takes no --stack: the names of its stacks are fixed');
      if (account !== undefined)
        command.error('error: export takes no --account: the credentials of the deploy choose it');
      await exitWith(
        (await import('../export/command.js')).runExport({ ...options, profile, region }, new Terminal(streams)),
      );
    });
}
