import { type Command, Option } from 'commander';
import type { GlobalOptions } from '../session.js';
import { Terminal } from '../terminal.js';
import { chosenFormat } from './arguments.js';
import type { Runner } from './runner.js';

export function addReplayCommand(program: Command, { exitWith, streams, clock }: Runner): void {
  program
    .command('replay')
    .description('show what the guardrail would have done in your account; nothing has to be deployed')
    .argument('[path...]', "CloudTrail's logs and describe-security-groups output, as files or folders")
    .addOption(
      new Option('--live', "read the last 90 days and today's groups, with read-only calls").conflicts([
        'listedAt',
        'logsUntil',
      ]),
    )
    .option('--since <time>', 'report only what happened after this time, such as "30 days ago"')
    .option('--policy <file>', 'the settings to apply')
    .addOption(
      new Option('--format <format>', 'by default as --out ends, or else text').choices(['text', 'json', 'html']),
    )
    .option('--out <file>', 'write to this file, and not to standard output')
    .option('--listed-at <time>', "when the groups were listed (default: the file's time)")
    .option('--logs-until <time>', 'the logs are whole up to this time (default: their last record)')
    .action(async (paths, options, command) => {
      if (paths.length > 0 === Boolean(options.live))
        command.error('error: name the logs and a listing of the groups, or pass --live, one of the two');
      const { profile, account, region } = program.opts<GlobalOptions>();
      const request = { ...options, format: chosenFormat(command), profile, account, region };
      await exitWith((await import('../replay/command.js')).runReplay(paths, request, new Terminal(streams), clock));
    });
}
