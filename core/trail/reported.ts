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

function mayBe(report: NotedCall, event: NotedCall): boolean {
  return event.kind === report.kind && (event.result === 'ok') === (report.result === 'ok') && isDuring(report, event);
}

/** Whether the call was made while the reported deploy ran. */
export function isDuring({ reportedSince = 0, notedAt }: NotedCall, { at }: NotedCall): boolean {
  return at >= wholeSecond(reportedSince) && at <= notedAt;
}
