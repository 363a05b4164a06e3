import type { Command } from 'commander';

/** A command's `--format`, for which `--json` is a short form. */
export function chosenFormat<Format extends string>(command: Command): Format | undefined {
  const { json, format = json ? 'json' : undefined } = command.optsWithGlobals();
  if (json && format !== 'json') command.error(`error: --json cannot be used with --format ${format}`);
  return format;
}
