import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { SECOND } from '../../core/time.js';

export const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const LEFTOVERS_END_WITHIN = 30 * SECOND;

interface Ended {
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
  // A terminal sends Ctrl-C and its hang-up to the command by itself. Without one, a runner may signal us alone or our whole process
  // group, so the command gets a group of its own and hears only from us.
  const atTerminal = [0, 1, 2].some(isatty) || process.platform === 'win32';
  const child = spawn(program, args, { stdio: 'inherit', detached: !atTerminal });
  let lastSignal: NodeJS.Signals | undefined;
  const passOn = (signal: NodeJS.Signals): void => {
    lastSignal = signal;
    if (child.pid === undefined || (atTerminal && signal !== 'SIGTERM')) return;
    // Ctrl-C is for everything that the command has started. Terraform's providers would not survive another signal.
    if (signal === 'SIGINT') signalGroup(child.pid, signal);
    else child.kill(signal);
  };
  for (const signal of PASSED_ON) process.on(signal, passOn);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    if (lastSignal && child.pid && !atTerminal) await endGroup(child.pid, lastSignal);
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

/** A script dies of a signal at once, and leaves the deploy that it started running. */
async function endGroup(group: number, signal: NodeJS.Signals): Promise<void> {
  if (signal !== 'SIGINT') signalGroup(group, signal);
  for (const until = Date.now() + LEFTOVERS_END_WITHIN; signalGroup(group, 0) && Date.now() < until; ) await sleep(100);
}

/** False if no process is left in it. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
