import { rejectedReplace, rollsBack } from '../policy/checks/failed-replace.js';
import type { Settings } from '../policy/settings.js';
import { SECOND } from '../time.js';
import { cameBack, journalOf } from './call-memory.js';
import type { GroupRecord, KnownRule } from './record.js';

const GATHER = 2 * SECOND;

/** Known-good rules that the calls alone say a failed replace has taken, and that need not wait. */
export function replaceSuspects(record: GroupRecord, settings: Settings): KnownRule[] {
  if (!record.calls.some((call) => call.kind === 'authorize' && call.result === 'rejected')) return [];
  const journal = journalOf(record, record.seen);
  return (record.knownGood ?? []).filter((known) => {
    const rejected = rejectedReplace(known.rule, journal, settings);
    if (!rejected || rollsBack(rejected)) return false;
    return !known.judged?.checks.includes('failed-replace') || cameBack(known, journal) !== undefined;
  });
}

/**
 * One apply can fail on dozens of rule resources. The first is restored at once. Those that follow are gathered until
 * their calls pause, so that they share one restore and one alert.
 */
export function gatheringUntil(
  { urgent, replaceJudgedAt }: GroupRecord,
  settings: Settings,
  now: number,
): number | undefined {
  const latest = (replaceJudgedAt ?? 0) + settings.settleSeconds * SECOND;
  return urgent && latest > now ? Math.min(now + GATHER, latest) : undefined;
}
