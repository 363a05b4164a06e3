import { type Command, InvalidArgumentError } from 'commander';
import { ACCOUNT_ID } from '../../core/policy/match.js';

export const GROUP = "a group's id or name";

/** A command's `--format`, for which `--json` is a short form. */
export function chosenFormat<Format extends string>(command: Command): Format | undefined {
  const { json, format = json ? 'json' : undefined } = command.optsWithGlobals();
  if (json && format !== 'json') command.error(`error: --json cannot be used with --format ${format}`);
  return format;
}

/** The console shows an id as 1234-5678-9012. */
export function accountId(text: string): string {
  const id = text.trim().replaceAll('-', '');
  if (!ACCOUNT_ID.test(id)) throw new InvalidArgumentError("Give the account's id, which has 12 digits.");
  return id;
}

export function someText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
