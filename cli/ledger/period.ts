import { EXIT, Failure } from '../failure.js';
import type { Session } from '../session.js';
import { understoodTime } from '../typed-time.js';

export interface PeriodOptions {
  since: string;
  until?: string;
}

/** As ISO 8601. Without `--until`, the function's clock ends it. */
export function periodOf(session: Session, options: PeriodOptions): PeriodOptions {
  const since = understoodTime(session, '--since', options.since, 'start');
  const until = options.until === undefined ? undefined : understoodTime(session, '--until', options.until, 'end');
  if (until && until < since) throw new Failure(EXIT.badInput, '--since is later than --until.');
  return { since, until };
}
