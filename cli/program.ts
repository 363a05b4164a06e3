import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { ACCOUNT_ID } from '../core/policy/match.js';
import type { Clock } from '../functions/ports.js';
import manifest from '../package.json' with { type: 'json' };
import { addExportCommand } from './export/register.js';
import { EXIT, Failure } from './failure.js';
import { chosenFormat } from './format-option.js';
import { addInstallCommands, type ExitWith, GROUP } from './install-commands.js';
import { addLedgerCommands } from './ledger-commands.js';
import { addPipelineCommands } from './pipeline-commands.js';
import type { GlobalOptions, Session } from './session.js';
import { type Streams, Terminal } from './terminal.js';

// Each command's code is imported when it runs, so that `check` and `--help` load neither the AWS SDK nor the CDK.

const FOOTER = `
Examples:
  sg-guardrail status
  sg-guardrail status --org
  sg-guardrail restore inc-0123456789abcdef
  sg-guardrail explain orders-db
  sg-guardrail restore orders-db --at "2h ago"
  sg-guardrail changes orders-db --since "90 days ago"
  sg-guardrail replay --live
  sg-guardrail check plan.json
  sg-guardrail run --plan plan.json -- terraform apply tfplan

Exit codes: 0 all is well, 1 needs attention, 2 bad input, 3 no access,
4 AWS failed, 5 not confirmed.`;

/** Runs one command line and gives its exit code. */
export async function run(args: string[], streams: Streams, clock: Clock): Promise<number> {
  let exitCode: number = EXIT.ok;
  let terminal = new Terminal(streams);
  const program = new Command('sg-guardrail')
    .description('Look at, restore and test the security groups that sg-guardrail watches.')
    .version(manifest.version)
    .option('--profile <name>', 'the AWS profile')
    .option('--region <region>', 'the AWS region')
    .option('--account <id>', 'a member of the organization; for replay from files, the account to pick', accountId)
    .option('--stack <name>', 'the stack, where a region has several installs')
    .option('--json', 'answer in JSON')
    .addHelpText('after', FOOTER)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => streams.stdout.write(text), writeErr: (text) => streams.stderr.write(text) })
    .exitOverride();

  const exitWith = async (result: Promise<number>): Promise<void> => {
    exitCode = await result;
  };
  const connect = async (): Promise<Session> => {
    const options = program.opts<GlobalOptions>();
    terminal = new Terminal(streams, options.json);
    return (await import('./session.js')).openSession(options, terminal, clock);
  };
  const overview = async (): Promise<number> => {
    const options = program.opts<GlobalOptions>();
    terminal = new Terminal(streams, options.json);
    return (await import('./commands/overview.js')).overview(options, terminal, clock);
  };
  addStatus(program, connect, overview, exitWith);
  addInstallCommands(program, connect, exitWith);
  addLedgerCommands(program, connect, exitWith);
  addPipelineCommands(program, connect, exitWith, streams);
  addReplay(program, exitWith, streams, clock);
  addExportCommand(program, exitWith, streams);
  addDemo(program, exitWith);

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
    // Left to Node, a crash would exit with 1, which scripts read as an answer.
    terminal.note(`error: ${error instanceof Failure ? error.message : (error as Error).stack}`);
    return error instanceof Failure ? error.exitCode : EXIT.broken;
  }
}

function addStatus(
  program: Command,
  connect: () => Promise<Session>,
  overview: () => Promise<number>,
  exitWith: ExitWith,
): void {
  program
    .command('status')
    .description('show open incidents, quarantines, pauses and whether the guardrail can see')
    .argument('[group]', `${GROUP}: read it afresh, and say what it lacks or whether a wipe would be restored`)
    .option('--org', "every install of the organization, from the hub's account and region")
    .action(async (group, { org }, command) => {
      if (!org) return exitWith((await import('./commands/status.js')).status(await connect(), group));
      const { account, stack } = program.opts<GlobalOptions>();
      if ((group ?? account ?? stack) !== undefined)
        command.error('error: --org takes no group, --account or --stack; for one member, leave --org out');
      await exitWith(overview());
    });
}

/** The console shows an id as 1234-5678-9012. */
function accountId(text: string): string {
  const id = text.trim().replaceAll('-', '');
  if (!ACCOUNT_ID.test(id)) throw new InvalidArgumentError("Give the account's id, which has 12 digits.");
  return id;
}

function addReplay(program: Command, exitWith: ExitWith, streams: Streams, clock: Clock): void {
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
      await exitWith((await import('./replay/command.js')).runReplay(paths, request, new Terminal(streams), clock));
    });
}

function addDemo(program: Command, exitWith: ExitWith): void {
  program
    .command('demo')
    .description('play incidents against a local account; needs no AWS')
    .argument('[name...]', 'the incidents to play')
    .option('--serve', 'keep the local account running, to try the other commands on it')
    .action(async (names, options, command) => {
      if (program.opts<GlobalOptions>().json) command.error('error: demo has no JSON output');
      const { runDemo, serveDemo } = await import('../sandbox/demo/run.js');
      await exitWith(options.serve ? serveDemo(names) : runDemo(names));
    });
}
