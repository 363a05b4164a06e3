import { isNews } from './alerts.js';
import type { ReplayedGroup } from './replay-group.js';

/** What is reported of a group from `since` on. An incident with news or lost traffic after that time is reported whole. */
export function reportedFrom(since: number, group: ReplayedGroup): ReplayedGroup {
  const isLate = ({ time }: { time: string }): boolean => Date.parse(time) >= since;
  const news = group.alerts.filter((alert) => isNews(alert) && isLate(alert));
  const lasting = group.outages.filter(({ isWanted, until }) => isWanted && until > since);
  const reported = new Set([...news, ...lasting].map(({ incidentId }) => incidentId));
  const isReported = ({ incidentId = '' }: { incidentId?: string }): boolean => reported.has(incidentId);
  return {
    ...group,
    entries: group.entries.filter((entry) => !entry.alert || isReported(entry)),
    alerts: group.alerts.filter((alert) => isReported(alert) && isLate(alert)),
    outages: group.outages.filter(isReported),
    doubts: group.doubts.flatMap((doubt) =>
      doubt.until < since ? [] : { ...doubt, from: Math.max(doubt.from, since) },
    ),
  };
}
