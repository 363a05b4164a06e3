import { type Command, Option } from 'commander';
import { SEVERITIES } from '../../core/policy/severity.js';
import type { GlobalOptions } from '../session.js';
import { Terminal } from '../terminal.js';
import { chosenFormat } from './arguments.js';
import type { Runner } from './runner.js';

/** The commands that go before, around and after a deploy. */
export function addPipelineCommands(program: Command, { connect, exitWith, streams }: Runner): void {
  program
    .command('check')
    .description('find outages in plans, templates and describe output, before the deploy')
    .argument('[file...]', 'a file, or - for standard input')
    .option('--policy <file>', 'the settings to apply')
    .addOption(new Option('--format <format>', 'how to report').choices(['text', 'json', 'sarif', 'markdown']))
    .option('--strict', 'exit with 2 if any rule could not be judged')
    .option('--live', "read the account's groups, with read-only calls")
    .option('--baseline <file>', 'count the findings in this file, but do not fail on them')
    .addOption(new Option('--write-baseline <file>', 'write every finding to this file').conflicts('baseline'))
    .option('--new-only', 'fail only on what this deploy brings in')
    .addOption(new Option('--fail-on <severity>', 'the lowest severity that fails (default: any)').choices(SEVERITIES))
    .option('--before <file>', 'the deployed template, so that a template can show a loss')
    .option('--source <folder>', "the plan's .tf files, for each finding's file and line")
    .action(async (files, options, command) => {
      const { profile, account, region } = program.opts<GlobalOptions>();
      const format = chosenFormat(command) ?? 'text';
      await exitWith(
        (await import('../check/command.js')).runCheck(
          files,
          { ...options, format, profile, account, region },
          streams,
        ),
      );
    });
  program
    .command('run')
    .description('run a deploy, and if it fails have the guardrail restore at once')
    .usage('--plan <file> [options] -- <command...>')
    .argument('<command...>', 'the deploy, after --')
    .requiredOption(
      '--plan <file>',
      'the plan or preview that it applies; repeat it for several',
      (file: string, others: string[] = []) => [...others, file],
    )
    .action(async (words, { plan }, command) => {
      if (program.opts<GlobalOptions>().json)
        command.error("error: run has no JSON output: standard output is the command's");
      await exitWith((await import('../run/command.js')).runDeploy(words, plan, connect, new Terminal(streams)));
    });
  program
    .command('imports')
    .description('write the import and removed blocks that hand restored rules back to Terraform or OpenTofu')
    .argument('<file...>', 'a plan of the corrected code and, without --live, a listing of the rules')
    .option('--live', "read the account's rules, with read-only calls")
    .action(async (files, { live }, command) => {
      const { json, profile, account, region } = program.opts<GlobalOptions>();
      if (json) command.error('error: imports has no JSON output');
      await exitWith(
        (await import('../imports/command.js')).runImports(
          files,
          { live, profile, account, region },
          new Terminal(streams),
        ),
      );
    });
}
