import { type Rule, ruleKey } from '../rules/rule.js';
import { MINUTE, SECOND } from '../time.js';
import type { Change, Exposure } from './change.js';
import { type Entry, timeOf } from './entry.js';
import { changesRules, endsGroup } from './group-state.js';
import { LONGEST_RESTORE } from './own-writes.js';

/** One rule, from its removal to its return. */
export interface Absence {
  rule: Rule;
  removal: Change;
  /** When it came back, or its group was deleted. */
  until?: number;
  hasComeBack?: boolean;
  /** The first incident that named it as lost. */
  incidentId?: string;
}

/**
 * What became of the rules that each entry removed, and of those with which it opened a sensitive port to the internet.
 * `entries` are one group's, resolved. Both lists are oldest first.
 */
export function follow(
  entries: readonly Entry[],
  isExposure: (rule: Rule) => boolean,
): { changes: Change[]; absences: Absence[] } {
  const changes: Change[] = [];
  const absences: Absence[] = [];
  const latest = new Map<string, Absence>();
  const standing = new Map<string, { exposure: Exposure; since: number }>();
  const close = (key: string, at: number): void => {
    const open = standing.get(key);
    if (open) open.exposure.seconds = secondsBetween(open.since, at);
    standing.delete(key);
  };

  for (const entry of entries) {
    const { kind, alert, ...fields } = entry;
    if (kind === 'alert') {
      for (const rule of alert?.lost ?? []) nameAsLost(latest.get(ruleKey(rule)), entry);
      continue;
    }
    const [change, at] = [{ ...fields, kind } as Change, timeOf(entry)];
    changes.push(change);
    if (!changesRules(entry)) continue;
    if (endsGroup(entry)) {
      for (const key of [...standing.keys()]) close(key, at);
      for (const absence of latest.values()) absence.until ??= at;
      continue;
    }
    for (const rule of entry.removed) {
      const [key, absence] = [ruleKey(rule), { rule, removal: change }];
      close(key, at);
      absences.push(absence);
      latest.set(key, absence);
    }
    noteReturns(
      entry,
      entry.added.flatMap((rule) => latest.get(ruleKey(rule)) ?? []).filter(({ until }) => until === undefined),
    );
    for (const rule of mayHaveAdded(entry).filter(isExposure)) {
      const exposure = { rule };
      change.openToWorld = [...(change.openToWorld ?? []), exposure];
      standing.set(ruleKey(rule), { exposure, since: at });
    }
  }
  for (const { rule, removal, hasComeBack } of absences) {
    if (hasComeBack || !removal.cameBack) continue;
    removal.stillGone ??= [];
    removal.stillGone.push(rule);
  }
  return { changes, absences };
}

/** Marks a change whose rules may have come back, or gone, after the last entry that was read. */
export function withEndOfReading(change: Change, readUntil: string | undefined): Change {
  const { removed, cameBack, stillGone, openToWorld = [] } = change;
  const isOpenEnded =
    (removed.length > 0 && (!cameBack || stillGone)) || openToWorld.some(({ seconds }) => seconds === undefined);
  return readUntil && isOpenEnded ? { ...change, followedUntil: readUntil } : change;
}

/** A Modify of a rule that nothing else shows has no direction. It counts as ingress, so that no opening is missed. */
export function mayHaveAdded({ kind, error, added, requested = [] }: Entry): Rule[] {
  const unknown = kind === 'modify' && !error ? requested.filter(({ direction }) => !direction) : [];
  return [...added, ...unknown.map((rule) => ({ ...rule, direction: 'ingress' as const }))];
}

function noteReturns(adding: Entry, ended: readonly Absence[]): void {
  const { time, caller, byGuardrail } = adding;
  const counts = new Map<Change, number>();
  for (const absence of ended) {
    Object.assign(absence, { until: timeOf(adding), hasComeBack: true });
    counts.set(absence.removal, (counts.get(absence.removal) ?? 0) + 1);
  }
  for (const [removal, rules] of counts) {
    const seconds = secondsBetween(timeOf(removal), timeOf(adding));
    removal.cameBack = [...(removal.cameBack ?? []), { time, seconds, caller, byGuardrail, rules }];
  }
}

/** A rule that was back long before the alert went again with no entry to show it. */
function nameAsLost(absence: Absence | undefined, alert: Entry): void {
  const { incidentId, why, added } = alert;
  if (!absence || (absence.until ?? Infinity) < timeOf(alert) - (added.length > 0 ? LONGEST_RESTORE : MINUTE)) return;
  absence.incidentId ??= incidentId;
  absence.removal.incidentId ??= incidentId;
  absence.removal.why ??= why;
}

function secondsBetween(from: number, until: number): number {
  return Math.round((until - from) / SECOND);
}
