import type { Alert } from '../alerts/alert.js';
import { type Finding, findingKey, isLoss } from '../policy/finding.js';
import { groupBy } from '../rules/buckets.js';
import { without } from '../rules/diff.js';
import type { Rule } from '../rules/rule.js';
import type { Caller } from '../trail/call.js';
import { blankAlert } from './blank-alert.js';
import type { Context } from './context.js';
import type { GroupRecord, Problem } from './record.js';
import type { Verdict } from './verdict.js';

/** `lapsed`: a loss left the known good by time, or its check was switched off. Nobody is told. */
export type Ending = 'gone' | 'replaced' | 'accepted' | 'deleted' | 'lapsed';

const ENDING_NOTES: Record<Exclude<Ending, 'lapsed'>, string> = {
  gone: 'The problem is gone.',
  replaced:
    'The direction has a rule again, but not all that it lost. Those leave the known good, and stay in its history.',
  accepted: 'The group as it stands was accepted as the known good.',
  deleted: 'The group was deleted.',
};

export function openProblems(
  record: GroupRecord,
  verdicts: readonly Verdict[],
  alert: Alert,
  now: number,
): GroupRecord {
  const { incidentId, snapshotKnownGood = '' } = alert;
  const problems = new Map(record.problems.map((problem) => [findingKey(problem.finding), problem]));
  for (const { findings, holds } of verdicts.filter(({ kind, accepted }) => kind !== 'event' && !accepted)) {
    for (const finding of findings) {
      const earlier = problems.get(findingKey(finding));
      const since = earlier?.incidentId === incidentId ? earlier.since : now;
      problems.set(findingKey(finding), { incidentId, since, finding, holds, snapshotKnownGood });
    }
  }
  return { ...record, problems: [...problems.values()] };
}

/**
 * Closes the problems that have an ending. `resolved` is sent when an incident's last problem goes, unless the
 * operator never heard of it.
 */
export function closeProblems(
  record: GroupRecord,
  endingOf: (problem: Problem) => Ending | undefined,
  context: Context,
  about: { caller?: Caller | null; snapshot?: string } = {},
): GroupRecord {
  const all = record.problems.map((problem) => ({
    problem,
    ending: endingOf(problem),
    key: findingKey(problem.finding),
  }));
  if (all.every(({ ending }) => !ending)) return record;
  const untold = new Set(record.deferred.flatMap(({ alert }) => alert.findings.map(findingKey)));

  const resolved = [...groupBy(all, ({ problem }) => problem.incidentId)].flatMap(([incidentId, parts]): Alert[] => {
    const told = parts.filter(({ key }) => !untold.has(key));
    const [first] = told;
    if (!first?.ending || first.ending === 'lapsed' || parts.some(({ ending }) => !ending || ending === 'lapsed'))
      return [];
    return [
      {
        ...blankAlert(context, 'resolved', '', record),
        incidentId,
        findings: told.map(({ problem }) => problem.finding),
        caller: about.caller ?? null,
        snapshotBefore: first.problem.snapshotKnownGood,
        snapshotAfter: about.snapshot ?? null,
        notes: [ENDING_NOTES[first.ending]],
      },
    ];
  });

  const settled = new Set(all.filter(({ ending }) => ending && ending !== 'lapsed').map(({ key }) => key));
  return {
    ...withoutDeferred(
      record,
      (finding, { holds }) => settled.has(findingKey(finding)) && !holds.includes('trusted-caller'),
    ),
    problems: all.filter(({ ending }) => !ending).map(({ problem }) => problem),
    outbox: [...record.outbox, ...resolved],
  };
}

/** Open losses name the rules that are missing now. */
export function refreshLosses(record: GroupRecord, losses: readonly Finding[]): GroupRecord {
  const current = new Map(losses.map((finding) => [findingKey(finding), finding]));
  const problems = record.problems.map((problem) => {
    const finding = isLoss(problem.finding) && current.get(findingKey(problem.finding));
    return finding ? { ...problem, finding: { ...problem.finding, ...finding } } : problem;
  });
  return { ...record, problems };
}

export function withoutDeferred(record: GroupRecord, drops: (finding: Finding, alert: Alert) => boolean): GroupRecord {
  const deferred = record.deferred.flatMap(({ at, alert }) => {
    const findings = alert.findings.filter((finding) => !drops(finding, alert));
    const missing = alert.missing?.filter((rule) => findings.some(({ direction }) => direction === rule.direction));
    return findings.length > 0 ? { at, alert: { ...alert, findings, missing } } : [];
  });
  return { ...record, deferred };
}

/** The group is still there after its wait, so it was not being deleted. */
export function releaseDeferred(record: GroupRecord, live: readonly Rule[], now: number): GroupRecord {
  const due = record.deferred.filter(({ at }) => at <= now);
  const alerts = due
    .map(({ alert }) => ({ ...alert, missing: without(alert.missing ?? [], live) }))
    .filter(({ missing }) => missing.length > 0);
  return { ...record, deferred: record.deferred.filter(({ at }) => at > now), outbox: [...record.outbox, ...alerts] };
}
