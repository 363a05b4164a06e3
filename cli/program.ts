import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import type { Clock } from '../functions/aws/ports.js';
import { EXIT, Failure } from './failure.js';
import type { GlobalOptions, Session } from './session.js';
import { type Streams, Terminal } from './terminal.js';

// Each command's code is imported when it runs, so that `check` and `--help` load neither the AWS SDK nor the CDK.

const GROUP = "a group's id or name";
const REASON = ['--reason <text>', 'goes into the announcement'] as const;
const STATE = 'known-good, live, a snapshot id or a time';

const FOOTER = `
Examples:
  sg-guardrail status
  sg-guardrail diff orders-db
  sg-guardrail restore orders-db --at "2h ago"
  sg-guardrail check plan.json

Exit codes: 0 all is well, 1 needs attention, 2 bad input, 3 no access,
4 AWS failed, 5 not confirmed.`;

/** Runs one command line and gives its exit code. */
export async function run(args: string[], streams: Streams, clock: Clock): Promise<number> {
  let exitCode: number = EXIT.ok;
  let terminal = new Terminal(streams);
  const program = new Command('sg-guardrail')
    .description('Look at, restore and test the security groups that sg-guardrail watches.')
    .option('--profile <name>', 'the AWS profile')
    .option('--region <region>', 'the AWS region')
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
  addControlCommands(program, connect, exitWith);
  addLocalCommands(program, exitWith);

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

type ExitWith = (result: Promise<number>) => Promise<void>;

function addControlCommands(program: Command, connect: () => Promise<Session>, exitWith: ExitWith): void {
  program
    .command('status')
    .description('show open findings, pauses and whether the guardrail can see')
    .argument('[group]', `${GROUP}: also say whether a wipe of it would be restored`)
    .action(async (group) => exitWith((await import('./commands/status.js')).status(await connect(), group)));
  program
    .command('diff')
    .description('compare a group with its known good, or any two of its states')
    .argument('<group>', GROUP)
    .option('--from <state>', STATE, 'known-good')
    .option('--to <state>', STATE, 'live')
    .action(async (group, options) =>
      exitWith((await import('./commands/diff.js')).diff(await connect(), group, options)),
    );
  program
    .command('history')
    .description("show a group's snapshots, newest first")
    .argument('<group>', `${GROUP}; a deleted group by its id`)
    .option('--limit <count>', 'how many to show', wholeNumber(1, 10_000), 20)
    .action(async (group, options) =>
      exitWith((await import('./commands/history.js')).history(await connect(), group, options)),
    );
  program
    .command('restore')
    .description('show the plan, ask, and make groups equal their known good')
    .argument('[group...]', GROUP)
    .option('--all-open', 'every group that has an open loss')
    .addOption(new Option('--snapshot <id>', 'go back to this snapshot instead').conflicts(['at', 'allOpen']))
    .option('--at <time>', 'go back to how it was then, such as "2h ago" or "yesterday 14:00"')
    .option('--keep-extra', 'only add: revoke nothing')
    .option('--dry-run', 'show the plan and change nothing')
    .option(...REASON)
    .option('-y, --yes', 'do not ask')
    .action(async (groups, options, command) => {
      if (groups.length > 0 === Boolean(options.allOpen))
        command.error('error: name groups or pass --all-open, one of the two');
      if (options.snapshot !== undefined && groups.length > 1)
        command.error('error: a snapshot belongs to one group; for several, use --at');
      await exitWith((await import('./commands/restore.js')).restore(await connect(), groups, options));
    });
  program
    .command('accept')
    .description("make a group's live rules its known good")
    .argument('<group>', GROUP)
    .option(...REASON)
    .action(async (group, options) =>
      exitWith((await import('./commands/accept.js')).accept(await connect(), group, options)),
    );
  program
    .command('pause')
    .description('stop automatic restores for a while; alerts go on')
    .argument('[group]', `${GROUP}; without it, every group`)
    .option('--minutes <minutes>', 'for how long, 1440 at most', wholeNumber(1, 1440), 60)
    .option(...REASON)
    .action(async (group, options) =>
      exitWith((await import('./commands/pause.js')).pause(await connect(), group, options)),
    );
  program
    .command('resume')
    .description('end a pause')
    .argument('[group]', `${GROUP}; without it, every pause`)
    .option(...REASON)
    .action(async (group, options) =>
      exitWith((await import('./commands/pause.js')).resume(await connect(), group, options)),
    );
  program
    .command('sweep')
    .description('read every group now')
    .option('--digest', 'send the digest of findings again')
    .action(async (options) => exitWith((await import('./commands/sweep.js')).sweep(await connect(), options)));
  program
    .command('drill')
    .description('prove an install: break a scratch group and time its restore')
    .option('--vpc <id>', 'where to create the group (default: the default VPC, or else any)')
    .option('--timeout <seconds>', 'how long to wait at each of its two steps', wholeNumber(1, 3600), 180)
    .action(async (options) => exitWith((await import('./commands/drill.js')).drill(await connect(), options)));
}

function addLocalCommands(program: Command, exitWith: ExitWith): void {
  program
    .command('check')
    .description('find outages in plans, templates and describe output, before the deploy')
    .argument('[file...]', 'a file, or - for standard input')
    .option('--policy <file>', 'the settings to apply')
    .addOption(new Option('--format <format>', 'how to report').choices(['text', 'json', 'sarif']))
    .option('--strict', 'exit with 2 if any rule could not be judged')
    .option('--live', "read the account's groups, with read-only calls")
    .action(async (files, options, command) => {
      const { json, profile, region } = program.opts<GlobalOptions>();
      const format = options.format ?? (json ? 'json' : 'text');
      if (json && format !== 'json') command.error(`error: --json cannot be used with --format ${format}`);
      await exitWith((await import('./check/command.js')).runCheck(files, { ...options, format, profile, region }));
    });
  program
    .command('demo')
    .description('play incidents against a local account; needs no AWS')
    .argument('[name...]', 'the incidents to play')
    .option('--serve', 'keep the local account running, to try the other commands on it')
    .action(async (names, options, command) => {
      if (program.opts<GlobalOptions>().json) command.error('error: demo has no JSON output');
      const { runDemo, serveDemo } = await import('../test/sandbox/demo/run.js');
      await exitWith(options.serve ? serveDemo(names) : runDemo(names));
    });
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
