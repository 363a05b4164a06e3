import { type Command, Option } from 'commander';
import { GROUP, someText, wholeNumber } from './arguments.js';
import type { Runner } from './runner.js';

const REASON = ['--reason <text>', 'goes into the announcement'] as const;
const STATE = 'known-good, live, a snapshot id or a time';

/** The commands that work on a deployed guardrail. */
export function addInstallCommands(program: Command, { connect, exitWith }: Runner): void {
  program
    .command('explain')
    .description('say why a group was or was not restored, and which settings apply to it')
    .argument('<group>', GROUP)
    .action(async (group) => exitWith((await import('../commands/explain.js')).explain(await connect(), group)));
  program
    .command('diff')
    .description('compare a group with its known good, or any two of its states')
    .argument('<group>', GROUP)
    .option('--from <state>', STATE, 'known-good')
    .option('--to <state>', STATE, 'live')
    .action(async (group, options) =>
      exitWith((await import('../commands/diff.js')).diff(await connect(), group, options)),
    );
  program
    .command('history')
    .description("show a group's snapshots, newest first")
    .argument('<group>', `${GROUP}; a deleted group by its id`)
    .option('--limit <count>', 'how many to show', wholeNumber(1, 10_000), 20)
    .action(async (group, options) =>
      exitWith((await import('../commands/history.js')).history(await connect(), group, options)),
    );
  program
    .command('restore')
    .description('show the plan, ask, and undo an incident or put back what groups lack')
    .argument('[target...]', "an incident's id, or groups by id or name")
    .option('--all-open', 'every group that has an open incident')
    .addOption(new Option('--snapshot <id>', 'go back to this snapshot instead').conflicts(['at', 'allOpen']))
    .option('--at <time>', 'go back to how it was then, such as "2h ago" or "yesterday 14:00"')
    .option('--keep-extra', 'only add: revoke nothing')
    .option('--force', 'also add the rules that may have been closed on purpose')
    .option('--undo', "reverse what the guardrail's restore of that incident changed")
    .option('--dry-run', 'show the plan and change nothing')
    .option(...REASON)
    .option('-y, --yes', 'do not ask')
    .action(async (targets, options, command) => {
      const mistake = await restoreMistake(targets, options);
      if (mistake) command.error(`error: ${mistake}`);
      await exitWith((await import('../commands/restore.js')).restore(await connect(), targets, options));
    });
  program
    .command('accept')
    .description("close an incident as intended, or make a group's live rules its known good")
    .argument('[target]', `an incident's id, or ${GROUP}`)
    .option('--all-open', 'every group that has an open incident')
    .option(...REASON)
    .action(async (target, options, command) => {
      if ((target !== undefined) === Boolean(options.allOpen))
        command.error('error: name an incident or a group, or pass --all-open, one of the three');
      await exitWith((await import('../commands/accept.js')).accept(await connect(), target, options));
    });
  program
    .command('quarantine')
    .description('revoke every rule of a group, and keep restores away from it until its release')
    .argument('<group>', GROUP)
    .requiredOption('--reason <text>', 'goes into the announcement, and is shown by status', someText)
    .option('--keep-rules', 'revoke nothing')
    .option('-y, --yes', 'do not ask')
    .action(async (group, options) =>
      exitWith((await import('../commands/quarantine.js')).quarantine(await connect(), group, options)),
    );
  program
    .command('release')
    .description('end a quarantine; no rule is changed')
    .argument('<group>', GROUP)
    .option(...REASON)
    .action(async (group, options) =>
      exitWith((await import('../commands/quarantine.js')).release(await connect(), group, options)),
    );
  program
    .command('pause')
    .description('stop automatic restores for a while; alerts go on')
    .argument('[group]', `${GROUP}; without it, every group`)
    .option('--minutes <minutes>', 'for how long, 1440 at most', wholeNumber(1, 1440), 60)
    .option(...REASON)
    .action(async (group, options) =>
      exitWith((await import('../commands/pause.js')).pause(await connect(), group, options)),
    );
  program
    .command('resume')
    .description('end a pause')
    .argument('[group]', `${GROUP}; without it, every pause`)
    .option(...REASON)
    .action(async (group, options) =>
      exitWith((await import('../commands/pause.js')).resume(await connect(), group, options)),
    );
  program
    .command('sweep')
    .description('read every group now')
    .option('--digest', 'send the digest of findings again')
    .action(async (options) => exitWith((await import('../commands/sweep.js')).sweep(await connect(), options)));
  program
    .command('test-alert')
    .description("send an open and a closed test message through every channel, and show each one's answer")
    .argument('[group]', `${GROUP}: show which routes match it, and test only the channels that get its alerts`)
    .action(async (group) => exitWith((await import('../commands/test-alert.js')).testAlert(await connect(), group)));
  program
    .command('drill')
    .description('prove an install: break a scratch group and time its restore')
    .option('--vpc <id>', 'where to create the group (default: the default VPC, or else any)')
    .option('--timeout <seconds>', 'how long to wait for the guard at each of two steps', wholeNumber(1, 3600), 180)
    .action(async (options) => exitWith((await import('../commands/drill.js')).drill(await connect(), options)));
}

async function restoreMistake(
  targets: string[],
  { allOpen, snapshot, at, undo }: { allOpen?: boolean; snapshot?: string; at?: string; undo?: boolean },
): Promise<string | undefined> {
  const { incidentIdOf } = await import('../incidents.js');
  if (targets.length > 0 === Boolean(allOpen))
    return 'name an incident, name groups or pass --all-open, one of the three';
  if (targets.some(incidentIdOf)) {
    if (targets.length > 1) return 'name one incident and nothing else; for several, use --all-open';
    if ((snapshot ?? at) !== undefined) return '--snapshot and --at need a group, not an incident';
  } else if (undo) return "--undo needs the id of the restore's incident, such as inc-0123456789abcdef";
  if (snapshot !== undefined && targets.length > 1) return 'a snapshot belongs to one group; for several, use --at';
}
