import { groupBy } from '../group-by.js';
import { worstOf } from '../policy/severity.js';
import type { Rule } from '../rules/rule.js';
import { HOUR, isoTime, secondsCovered } from '../time.js';
import type { Change } from './change.js';
import { type Entry, timeOf } from './entry.js';
import { type Absence, follow, withEndOfReading } from './follow.js';
import type { Gap, ReportedIncident, Timeline } from './report.js';

export interface Period {
  since: number;
  until: number;
  /** Where the entries end, unless that is now. */
  readUntil?: string;
}

interface Span {
  from: number;
  until: number;
  isOpen: boolean;
  cutBy?: Gap['cutBy'];
  rules: Rule[];
  incidentId?: string;
}

type Incident = Omit<ReportedIncident, 'lostSeconds'> & {
  /** It was restored, or needed an answer. An owner's or a responder's removal loses no traffic that anyone wants. */
  isOutage: boolean;
};

/** A rule that returns later than this with no alert between, like a visitor's, was not missed. */
const LONGEST_HARMLESS_GAP = HOUR;

/** `entries` are one group's, resolved. Those from outside the period show the incidents that reach into it. */
export function timelineOf(entries: readonly Entry[], period: Period, isExposure: (rule: Rule) => boolean): Timeline {
  const { changes, absences } = follow(entries, isExposure);
  const incidents = incidentsAmong(entries);
  const spans = spansOf(absences, incidents, period).filter(
    ({ from, until }) => until >= period.since && from <= period.until,
  );
  const outages = groupBy(spans, ({ incidentId }) => incidentId);
  const reachesPeriod = ({ incidentId, isOpen, time, endedAt = time }: Incident): boolean =>
    (isOpen || Date.parse(endedAt) >= period.since) && (Date.parse(time) <= period.until || outages.has(incidentId));
  const isWithin = (change: Change): boolean => timeOf(change) >= period.since && timeOf(change) <= period.until;
  return {
    groupId: entries[0]?.groupId ?? null,
    groupName: entries.findLast(({ groupId, groupName }) => groupId && groupName)?.groupName,
    changes: changes.filter(isWithin).map((change) => withEndOfReading(change, period.readUntil)),
    incidents: [...incidents.values()].filter(reachesPeriod).map(({ isOutage: _isOutage, ...incident }) => ({
      ...incident,
      ...(Date.parse(incident.endedAt ?? '') > period.until && { isOpen: true, endedAt: undefined, ending: undefined }),
      lostSeconds: secondsCovered(outages.get(incident.incidentId) ?? [], period.since),
    })),
    gaps: spans.map(gapOf),
    lostSeconds: secondsCovered(
      spans.filter(({ incidentId }) => incidentId),
      period.since,
    ),
  };
}

export function incidentsAmong(entries: readonly Entry[]): Map<string, Incident> {
  const incidents = new Map<string, Incident>();
  for (const { alert, incidentId = '', time, caller, why } of entries) {
    const before = incidents.get(incidentId);
    if (!alert || (!before && alert.checks.length === 0)) continue;
    const { outcome, state, severity, checks, holds, wouldRestore, ending } = alert;
    const isRestore = outcome === 'restored' || outcome === 'partly-restored';
    const isOutage = (state === 'open' || isRestore) && !holds.includes('not-in-use');
    incidents.set(incidentId, {
      ...{ incidentId, time, caller, why, outcome, wouldRestore },
      ...before,
      ...(isRestore && { outcome }),
      severity: worstOf([severity, before?.severity ?? severity]),
      checks: [...new Set([...(before?.checks ?? []), ...checks])],
      holds: [...new Set([...(before?.holds ?? []), ...holds])],
      isOutage: isOutage || !!before?.isOutage,
      isOpen: state === 'open',
      endedAt: state === 'open' ? undefined : (before?.endedAt ?? time),
      ending: state === 'open' ? undefined : ending,
    });
  }
  return incidents;
}

/** The rules that went and returned together make one span. */
function spansOf(absences: readonly Absence[], incidents: Map<string, Incident>, period: Period): Span[] {
  const single = absences.flatMap(({ rule, removal, until = Infinity, hasComeBack, incidentId = '' }): Span | [] => {
    const [from, incident] = [timeOf(removal), incidents.get(incidentId)];
    if (!incident?.isOutage) {
      const isDrawn = hasComeBack && (incident || until - from <= LONGEST_HARMLESS_GAP);
      return isDrawn ? { from, until: Math.min(until, period.until), isOpen: until > period.until, rules: [rule] } : [];
    }
    const { endedAt, ending } = incident;
    const end = Math.min(until, endedAt ? Date.parse(endedAt) : Infinity);
    const isOpen = end > period.until;
    const cutBy = !isOpen && end < until && (ending === 'accepted' || ending === 'expired') ? ending : undefined;
    return { from, until: Math.min(end, period.until), isOpen, cutBy, rules: [rule], incidentId };
  });
  const together = groupBy(single, ({ from, until, incidentId }) => `${from} ${until} ${incidentId}`);
  return [...together.values()].map((some) => ({ ...(some[0] as Span), rules: some.flatMap(({ rules }) => rules) }));
}

function gapOf({ from, until, isOpen, cutBy, rules, incidentId }: Span): Gap {
  return { from: isoTime(from), until: isoTime(until), isOpen: isOpen || undefined, cutBy, rules, incidentId };
}
