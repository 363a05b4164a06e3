import { Command, CommanderError } from 'commander';
import type { Clock } from '../functions/ports.js';
import manifest from '../package.json' with { type: 'json' };
import { EXIT, Failure } from './failure.js';
import type { GlobalOptions } from './session.js';
import { accountId } from './syntax/arguments.js';
import { addDemoCommand } from './syntax/demo.js';
import { addExportCommand } from './syntax/export.js';
import { addInstallCommands } from './syntax/install.js';
import { addLedgerCommands } from './syntax/ledger.js';
import { addPipelineCommands } from './syntax/pipeline.js';
import { addReplayCommand } from './syntax/replay.js';
import type { Runner } from './syntax/runner.js';
import { addStatusCommand } from './syntax/status.js';
import { type Streams, Terminal } from './terminal.js';

// syntax/ declares the commands. Each one's code is imported when it runs, so that `check` and `--help` load neither the
// AWS SDK nor the CDK.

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
    .option(
      '--account <id>',
      'a member of the organization; for check and replay, the account that the files are about',
      accountId,
    )
    .option('--stack <name>', 'the stack, where a region has several installs')
    .option('--json', 'answer in JSON')
    .addHelpText('after', FOOTER)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => streams.stdout.write(text), writeErr: (text) => streams.stderr.write(text) })
    .exitOverride();

  const runner: Runner = {
    streams,
    clock,
    async exitWith(result) {
      exitCode = await result;
    },
    async connect() {
      const options = program.opts<GlobalOptions>();
      terminal = new Terminal(streams, options.json);
      return (await import('./session.js')).openSession(options, terminal, clock);
    },
    async overview() {
      const options = program.opts<GlobalOptions>();
      terminal = new Terminal(streams, options.json);
      return (await import('./commands/overview.js')).overview(options, terminal, clock);
    },
  };
  addStatusCommand(program, runner);
  addInstallCommands(program, runner);
  addLedgerCommands(program, runner);
  addPipelineCommands(program, runner);
  addReplayCommand(program, runner);
  addExportCommand(program, runner);
  addDemoCommand(program, runner);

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
