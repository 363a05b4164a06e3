import { plainText } from '../core/alerts/plain-text.js';
import { BadInput } from '../files/bad-input.js';

/** Scripts depend on these numbers. docs/command-line.md lists them. */
export const EXIT = {
  ok: 0,
  /** The command ran, and its answer is bad news. */
  attention: 1,
  badInput: 2,
  /** No credentials, region, stack or permission. */
  noAccess: 3,
  /** AWS or the control function failed. */
  broken: 4,
  /** A restore or a quarantine was not confirmed, so nothing was changed. */
  notConfirmed: 5,
} as const;

/** Ends a command. The message says what went wrong and what to do, and is printed without a stack trace. */
export class Failure extends Error {
  override name = 'Failure';
  constructor(
    readonly exitCode: number,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The message may hold the user's own text. */
export function badInput(message: string): Failure {
  return new Failure(EXIT.badInput, plainText(message));
}

/** Runs `read`, and puts the file's name before what is wrong with it. */
export function naming<Value>(file: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof BadInput)) throw cause;
    throw new Failure(EXIT.badInput, plainText(`${file} ${cause.message}`), { cause });
  }
}
