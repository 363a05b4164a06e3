import type { Change } from './change.js';
import type { Timeline, Totals } from './report.js';

export function totalsOf(timelines: readonly Timeline[]): Totals {
  const changes = timelines.flatMap((timeline) => timeline.changes);
  const incidents = timelines.flatMap((timeline) => timeline.incidents);
  const secondsOf = (some: readonly { lostSeconds: number }[]): number =>
    some.reduce((sum, { lostSeconds }) => sum + lostSeconds, 0);
  const held = (wanted: string): typeof incidents => incidents.filter(({ wouldRestore }) => wouldRestore === wanted);
  const isRestore = ({ kind, action, added, removed }: Change): boolean =>
    kind === 'operator' && action === 'restore' && added.length + removed.length > 0;
  return {
    changes: changes.filter(({ kind, error }) => !error && kind !== 'operator').length,
    failedCalls: changes.filter(({ error }) => error).length,
    incidents: incidents.length,
    restores: {
      automatic: incidents.filter(({ outcome }) => outcome === 'restored' || outcome === 'partly-restored').length,
      byOperator: changes.filter(isRestore).length,
    },
    lostSeconds: secondsOf(timelines),
    trial: incidents.some(({ wouldRestore }) => wouldRestore)
      ? {
          all: held('all').length,
          some: held('some').length,
          none: held('none').length,
          lostSeconds: secondsOf(held('all')),
        }
      : undefined,
  };
}

/** Leaves out those with nothing in the period. */
export function gravestFirst(timelines: readonly Timeline[]): Timeline[] {
  const nameOf = ({ groupName, groupId }: Timeline): string => groupName ?? groupId ?? '';
  return timelines
    .filter(({ changes, incidents, gaps }) => changes.length + incidents.length + gaps.length > 0)
    .sort(
      (a, b) =>
        b.lostSeconds - a.lostSeconds ||
        b.incidents.length - a.incidents.length ||
        nameOf(a).localeCompare(nameOf(b), 'en'),
    );
}
