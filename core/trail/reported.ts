import { ruleKey } from '../rules/rule.js';
import { wholeSecond } from '../time.js';
import type { NotedCall } from './journal.js';

/** Each new event takes its rules from the reported call that stood in for it, so that no call counts twice. */
export function withEventsInPlace(known: readonly NotedCall[], events: readonly NotedCall[]): NotedCall[] {
  const reports = known.filter(({ reportedSince, rules }) => reportedSince !== undefined && rules.length > 0);
  const left = new Map(reports.map((report) => [report, report.rules]));
  const marked = events.map((event) => {
    if (reports.length === 0 || event.reportedSince !== undefined) return event;
    const named = new Set([...event.rules.map(ruleKey), ...(event.ruleIds ?? [])]);
    let wasReported = false;
    for (const [report, rules] of left) {
      const rest = mayBe(report, event)
        ? rules.filter((rule) => !named.has(ruleKey(rule)) && !named.has(rule.id ?? ''))
        : rules;
      wasReported ||= rest.length < rules.length;
      left.set(report, rest);
    }
    return wasReported ? { ...event, wasReported } : event;
  });
  return [...known.map((call) => (left.has(call) ? { ...call, rules: left.get(call) ?? [] } : call)), ...marked];
}

function mayBe({ kind, result, reportedSince = 0, notedAt }: NotedCall, event: NotedCall): boolean {
  return (
    event.kind === kind &&
    (event.result === 'ok') === (result === 'ok') &&
    event.at >= wholeSecond(reportedSince) &&
    event.at <= notedAt
  );
}
