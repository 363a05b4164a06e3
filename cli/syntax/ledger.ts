import { type Command, Option } from 'commander';
import { chosenFormat, GROUP, someText, wholeNumber } from './arguments.js';
import type { Runner } from './runner.js';

const ANY_GROUP = `${GROUP}; without it, every group`;
const SINCE = ['--since <time>', 'such as "90 days ago", 2026-10-01, 2026-10 or "last quarter"'] as const;
const UNTIL = ['--until <time>', 'where the period ends (default: now)'] as const;

/** The commands that read the ledger. */
export function addLedgerCommands(program: Command, { connect, exitWith }: Runner): void {
  program
    .command('changes')
    .description('list who changed what, newest first, and how long revoked rules were gone')
    .argument('[group]', ANY_GROUP)
    .requiredOption(...SINCE)
    .option(...UNTIL)
    .option('--caller <text>', 'part of what is printed after "by"; "guardrail" means it and its operators', someText)
    .option('--open-to-world', 'only what opened a sensitive port to the internet or closed one, and what is open now')
    .option('--limit <count>', 'how many to show', wholeNumber(1, 10_000), 1000)
    .action(async (group, options) =>
      exitWith((await import('../commands/changes.js')).changes(await connect(), group, options)),
    );
  program
    .command('show')
    .description("show a group's rules, now or at an earlier time")
    .argument('<group>', `${GROUP}; a deleted group by its id`)
    .option('--at <time>', 'such as "2h ago" or "yesterday 14:00"')
    .action(async (group, options) =>
      exitWith((await import('../commands/show.js')).show(await connect(), group, options)),
    );
  program
    .command('report')
    .description('write the changes, incidents and lost traffic of a period as one HTML page, as CSV or as JSON')
    .argument('[group]', ANY_GROUP)
    .requiredOption(...SINCE)
    .option(...UNTIL)
    .addOption(
      new Option('--format <format>', 'by default as --out ends, or else html').choices(['html', 'csv', 'json']),
    )
    .option('--out <file>', 'write to this file, and not to standard output')
    .action(async (group, options, command) => {
      const request = { ...options, format: chosenFormat(command) };
      await exitWith((await import('../commands/report.js')).report(await connect(), group, request));
    });
}
