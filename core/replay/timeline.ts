import { groupBy } from '../group-by.js';
import type { Entry } from '../ledger/entry.js';
import type { Gap, Timeline } from '../ledger/report.js';
import { incidentsAmong, type Period, timelineOf } from '../ledger/timeline.js';
import { type Rule, ruleKey } from '../rules/rule.js';
import { isoTime } from '../time.js';
import type { PastIncident } from './incidents.js';
import { type Outage, secondsLost } from './outages.js';

/** What there is to draw of one group. */
export interface GroupStory {
  /** Its calls, and the alerts that they would have caused. */
  entries: Entry[];
  incidents: PastIncident[];
  /** Those that count as lost traffic. */
  outages: Outage[];
}

/** The ledger's timeline, with replay's own verdicts and outages: the ledger stops counting when an incident expires. */
export function pastTimeline(
  { entries, incidents, outages }: GroupStory,
  period: Period,
  isExposure: (rule: Rule) => boolean,
): Timeline {
  const drawn = timelineOf(entries, period, isExposure);
  const byId = new Map(incidents.map((incident) => [incident.incidentId, incident]));
  const outagesOf = groupBy(outages, ({ incidentId }) => incidentId);
  const lost = new Set(outages.map(({ from, rule }) => `${isoTime(from)} ${ruleKey(rule)}`));
  const harmless = drawn.gaps.flatMap((gap) => {
    const rules = gap.incidentId ? [] : gap.rules.filter((rule) => !lost.has(`${gap.from} ${ruleKey(rule)}`));
    return rules.length > 0 ? { ...gap, rules } : [];
  });
  return {
    ...drawn,
    incidents: [...incidentsAmong(entries).values()].flatMap(({ isOutage: _isOutage, ...reported }) => {
      const incident = byId.get(reported.incidentId);
      if (!incident) return [];
      const { incidentId, partly, holds } = incident;
      const lostSeconds = secondsLost(outagesOf.get(incidentId) ?? [], period.since);
      return { ...reported, holds, lostSeconds, outcome: partly ? 'partly-restored' : reported.outcome };
    }),
    gaps: [...harmless, ...gapsOf(outages.filter(({ until }) => until >= period.since))].sort(
      (a, b) => Date.parse(a.from) - Date.parse(b.from),
    ),
    lostSeconds: secondsLost(outages, period.since),
  };
}

/** The rules that went and returned together make one gap. */
function gapsOf(outages: readonly Outage[]): Gap[] {
  return [...groupBy(outages, ({ from, until, incidentId }) => `${from} ${until} ${incidentId}`).values()].map(
    (some) => {
      const { from, until, end, incidentId } = some[0] as Outage;
      const rules = some.map(({ rule }) => rule);
      return {
        from: isoTime(from),
        until: isoTime(until),
        isOpen: end === 'still-gone' || undefined,
        rules,
        incidentId,
      };
    },
  );
}
