import { availableParallelism } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';

export interface Options {
  count: number;
  seed: number;
  threads: number;
}

export function command(name: string, count: number): Command {
  return new Command(`npm run ${name} --`)
    .option('--count <n>', 'how many histories to play', whole, count)
    .option('--seed <n>', 'the seed of the first history; each next one has the next number', whole, 1)
    .option('--threads <n>', 'how many to play at once', whole, availableParallelism());
}

function whole(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 to 999999999.');
  return Number(text);
}
