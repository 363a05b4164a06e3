import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/time.js';
import { EXIT, Failure } from '../failure.js';

/** Gives the work's result, unless the time runs out or a signal comes first. */
export async function withDeadline<Result>(
  milliseconds: number,
  work: Promise<Result>,
  signals: readonly NodeJS.Signals[] = [],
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
