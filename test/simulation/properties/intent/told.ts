import type { Alert } from '../../../../core/alerts/alert.js';
import type { Group, Published, State, ToldRule, Truth } from '../../truth.js';

// What the published alerts say about a group, whether in one of their own or in a digest.

/** These name rules that are there, or that only a call named. Every other check names rules that are gone. */
const NOT_LOSSES = ['open-to-world', 'duplicate-peer', 'ipv6-twin', 'ignored-ports', 'ownership-conflict'];
const CUT_OFF = ['empty-group', 'failed-replace', 'failed-swap'];

export interface Report {
  at: number;
  decidedAt: number;
  incidentId: string | undefined;
  groupId: string | null;
  state: State;
  ending: Alert['ending'];
  /** Every rule that it names as gone. */
  mentioned: ToldRule[];
  /** The rules of an emptied direction or a failed deploy, of `lost-rules`, and of `open-to-world`. */
  cutOff: ToldRule[];
  thinned: ToldRule[];
  exposed: ToldRule[];
}

type Subject = Pick<Alert, 'groupId' | 'findings' | 'holds' | 'ending' | 'missing' | 'leftOut' | 'changes'> &
  Partial<Pick<Alert, 'incidentId' | 'state' | 'outcome' | 'time'>>;

export function reportsOf({ alerts }: Truth): Report[] {
  return alerts.flatMap((published) => {
    const { alert } = published;
    const entries: Subject[] = alert.digest?.groups ?? [];
    // A sweep's entry without a state is about what was wrong before the install.
    return [alert, ...entries].map((subject) => report(published, subject, subject.state ?? 'closed'));
  });
}

export function about(group: Group, reports: Report[]): Report[] {
  return reports.filter(({ groupId }) => groupId === group.id);
}

function report({ at, alert }: Published, subject: Subject, state: State): Report {
  const { groupId, incidentId, ending, findings, missing = [], leftOut = [], changes } = subject;
  const isNews = subject.outcome !== 'resolved';
  const lost = findings.flatMap(({ check, rules }) => (NOT_LOSSES.includes(check) ? [] : rules));
  const skipped = changes?.skipped.flatMap(({ change, rule }) => (change === 'add' ? rule : [])) ?? [];
  const rulesOf = (...checks: string[]): ToldRule[] =>
    findings.flatMap(({ check, rules }) => (checks.includes(check) ? rules : []));
  const named = { cutOff: rulesOf(...CUT_OFF), thinned: rulesOf('lost-rules'), exposed: rulesOf('open-to-world') };
  const mentioned = isNews ? [...lost, ...missing, ...leftOut, ...skipped] : [];
  return {
    at,
    decidedAt: Date.parse(subject.time ?? alert.time),
    groupId,
    incidentId,
    state,
    ending,
    mentioned,
    ...named,
  };
}
