import { byRule } from '../../model/known-rules.js';
import type { GroupRecord } from '../../model/record.js';
import { standingQuarantine } from '../../model/record.js';
import { ignoredPorts } from '../../policy/checks/ignored-ports.js';
import { ownershipConflict } from '../../policy/checks/ownership-conflict.js';
import { quarantineBroken } from '../../policy/checks/quarantine-broken.js';
import { rejectedDuplicate } from '../../policy/checks/rejected-duplicate.js';
import type { Finding } from '../../policy/finding.js';
import { byKey, without } from '../../rules/diff.js';
import type { Rule } from '../../rules/rule.js';
import { ruleKey } from '../../rules/rule.js';
import { DAY } from '../../time.js';
import type { NotedCall, Touch } from '../../trail/journal.js';
import type { Observation } from '../observation.js';

// Step 5, for the calls themselves: what no read of the group can show.

export interface EventFinding {
  finding: Finding;
  call: NotedCall;
  /** Under which the record remembers that it was alerted. */
  key: string;
}

/** What these calls show, less what was alerted within a day. */
export function eventFindings(observation: Observation, calls: readonly NotedCall[]): EventFinding[] {
  const { record, group, journal, policy, present, removals, context } = observation;
  const origin = byRule([...removals, ...present]);
  const given = new Set(calls);
  const isNew = (touch: Touch): boolean => given.has(touch.call);
  const found = [
    ...calls.flatMap((call) =>
      [
        // The alert about this failure has gone out already, and the deploy has printed EC2's error.
        ...(call.wasReported ? [] : rejectedDuplicate(call, group.rules, journal, origin)),
        ...portsDroppedBy(call, group.rules),
        ...passingBreaches(call, observation),
      ].map((finding) => ({ finding, call })),
    ),
    ...journal.allHistories().flatMap((history) => {
      const call = history.findLast(isNew)?.call;
      return call
        ? ownershipConflict(history, isNew, policy.deploySettleSeconds).map((finding) => ({ finding, call }))
        : [];
    }),
  ];
  const keyed = found.map(({ finding, call }) => {
    // Being refused a rule that we restored is news, whatever was said of that rule before the restore.
    const key = `${finding.check} ${finding.rules.map(ruleKey)}${finding.restoredAt ? ' restored' : ''}`;
    return { finding, call, key };
  });
  return [...new Map(keyed.map((each) => [each.key, each])).values()].filter(
    ({ finding, key }) => policy.checks[finding.check].action !== 'off' && !wasReportedToday(record, key, context.now),
  );
}

export function wasReportedToday({ reported }: GroupRecord, key: string, now: number): boolean {
  return (reported[key] ?? 0) > now - DAY;
}

function portsDroppedBy(call: NotedCall, live: readonly Rule[]): Finding[] {
  if (call.result !== 'ok' || !call.droppedPorts || (call.kind !== 'authorize' && call.kind !== 'modify')) return [];
  const liveRules = byKey(live);
  return call.droppedPorts.flatMap(({ index, ...ports }) => {
    const named = call.rules[index];
    if (!named) return [];
    const direction = live.find((rule) => rule.id === named.id)?.direction ?? named.direction;
    const rule = { ...named, direction };
    return ignoredPorts(liveRules.get(ruleKey(rule)) ?? rule, ports);
  });
}

/** Rules that were added to a group in quarantine, and have gone again before any judgement saw them. */
function passingBreaches(call: NotedCall, { record, group, journal }: Observation): Finding[] {
  const quarantine = standingQuarantine(record);
  if (!quarantine || call.result !== 'ok' || call.kind !== 'authorize' || call.at <= quarantine.since) return [];
  return quarantineBroken(without(call.rules, group.rules).filter((rule) => !journal.sighting(rule)));
}
