import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Session } from './session.js';

const GROUP = "a group's id or name";
const REASON = ['--reason <text>', 'goes into the announcement'] as const;
const STATE = 'known-good, live, a snapshot id or a time';

export type ExitWith = (result: Promise<number>) => Promise<void>;

/** The commands that work on a deployed guardrail. */
export function addInstallCommands(program: Command, connect: () => Promise<Session>, exitWith: ExitWith): void {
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
    .option('--all-open', 'every group that has an open incident')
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

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
