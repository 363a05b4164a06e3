import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { SECOND } from '../../core/time.js';
import { EXIT, Failure } from '../failure.js';

const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Ended {
  /** As a shell would give it. */
  exitCode: number;
  /** Why it never started. */
  failure?: string;
}

/**
 * Runs the command on this process's own streams, and waits for it whatever signals come. It gets each signal once:
 * Terraform takes a second Ctrl-C as the order to stop without saving its state.
 */
export async function runToItsEnd([program = '', ...args]: string[]): Promise<Ended> {
  // A terminal sends Ctrl-C to the command by itself. Without one, a runner may signal us alone or our whole process
  // group, so the command gets a group of its own and hears only from us.
  const atTerminal = [0, 1, 2].some(isatty) || process.platform === 'win32';
  const child = spawn(program, args, { stdio: 'inherit', detached: !atTerminal });
  const passOn = (signal: NodeJS.Signals): void => {
    const hasEnded = child.exitCode !== null || child.signalCode !== null;
    if (child.pid === undefined || hasEnded || (atTerminal && signal === 'SIGINT')) return;
    // Ctrl-C is for everything that the command has started. Terraform's providers do not survive a SIGTERM.
    process.kill(signal === 'SIGINT' ? -child.pid : child.pid, signal);
  };
  for (const signal of PASSED_ON) process.on(signal, passOn);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return { exitCode: code ?? 128 + constants.signals[signal] };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT'
      ? { exitCode: 127, failure: 'was not found' }
      : { exitCode: 126, failure: `could not be started (${code})` };
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}

/** Gives the work's result, unless the time runs out or a signal comes first. */
export async function within<Result>(
  milliseconds: number,
  work: Promise<Result>,
  signals: readonly NodeJS.Signals[] = PASSED_ON,
): Promise<Result> {
  const ended = new AbortController();
  const { signal } = ended;
  const fail = (message: string): never => {
    throw new Failure(EXIT.broken, message);
  };
  try {
    return await Promise.race([
      work,
      sleep(milliseconds, undefined, { signal }).then(() =>
        fail(`It did not answer within ${milliseconds / SECOND} s.`),
      ),
      ...signals.map((name) => once(process, name, { signal }).then(() => fail(`${name} came before it answered.`))),
    ]);
  } finally {
    ended.abort();
  }
}
