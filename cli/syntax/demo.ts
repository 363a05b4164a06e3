import type { Command } from 'commander';
import type { GlobalOptions } from '../session.js';
import type { Runner } from './runner.js';

export function addDemoCommand(program: Command, { exitWith }: Runner): void {
  program
    .command('demo')
    .description('play incidents against a local account; needs no AWS')
    .argument('[name...]', 'the incidents to play')
    .option('--serve', 'keep the local account running, to try the other commands on it')
    .action(async (names, options, command) => {
      if (program.opts<GlobalOptions>().json) command.error('error: demo has no JSON output');
      const { runDemo, serveDemo } = await import('../../sandbox/demo/run.js');
      await exitWith(options.serve ? serveDemo(names) : runDemo(names));
    });
}
