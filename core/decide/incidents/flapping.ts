import { groupBy } from '../../group-by.js';
import type { Incident } from '../../model/incident.js';
import type { GroupRecord } from '../../model/record.js';
import type { Finding } from '../../policy/finding.js';
import { hash } from '../../rules/fingerprint.js';
import { ruleKey } from '../../rules/rule.js';
import { HOUR } from '../../time.js';
import type { Untold } from './opening.js';

const TIMES_AN_HOUR = 3;

interface Recurrence {
  /** The record, with this occurrence counted. */
  record: GroupRecord;
  /** Some of the news has come for the third time within the hour. */
  isFlapping: boolean;
  /** The flapping incident that the news belongs to. */
  incident?: Incident;
  /** That incident has told all of it already. */
  isRepeat: boolean;
}

/** A restore is always told, and a trusted caller may do as they like, so neither counts. */
export function recurrence(record: GroupRecord, { findings, verdicts }: Untold, now: number): Recurrence {
  const isExempt = verdicts.some(({ isWritten, holds }) => isWritten || holds.includes('trusted-caller'));
  const hashes = isExempt ? [] : findings.map(hashOf);
  const earlier = groupBy(
    record.recent.filter(({ at }) => at > now - HOUR),
    (each) => each.hash,
  );
  const isFlapping = hashes.some((each) => (earlier.get(each)?.length ?? 0) + 1 >= TIMES_AN_HOUR);
  const flapping = record.incidents.filter(({ flappingUntil = 0 }) => flappingUntil > now);
  const telling = flapping.find((incident) => {
    const told = new Set(incident.findings.map(hashOf));
    return hashes.length > 0 && hashes.every((each) => told.has(each));
  });
  const kept = [...earlier.values()].flatMap((some) => some.slice(1 - TIMES_AN_HOUR));
  return {
    record: { ...record, recent: [...kept, ...hashes.map((each) => ({ hash: each, at: now }))] },
    isFlapping,
    // Two tools that undo each other give two findings by turns, and those are one incident.
    incident: telling ?? (isFlapping ? flapping[0] : undefined),
    isRepeat: telling !== undefined,
  };
}

function hashOf({ check, rules }: Finding): string {
  return hash(`${check} ${rules.map(ruleKey).sort()}`);
}
