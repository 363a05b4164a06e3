import type { Clock } from '../../functions/ports.js';
import type { Session } from '../session.js';
import type { Streams } from '../terminal.js';

/** What the program gives the action of every command. */
export interface Runner {
  streams: Streams;
  clock: Clock;
  /** Waits for a command, and makes its result the program's exit code. */
  exitWith(result: Promise<number>): Promise<void>;
  /** Finds the install that the global options name. */
  connect(): Promise<Session>;
  /** Runs `status --org`, which asks the hub and so has no install to connect to. */
  overview(): Promise<number>;
}
