import type { Alert } from '../alerts/alert.js';
import { judgeAbsence } from '../decide/absence.js';
import { asJudged } from '../decide/as-judged.js';
import type { Context } from '../decide/context.js';
import type { Facts } from '../decide/facts.js';
import { adopt, judge } from '../decide/judge.js';
import { noteCalls } from '../decide/note-calls.js';
import { observe } from '../decide/observe.js';
import { endsByTimeAt, entryOf } from '../decide/summaries.js';
import { nextDue, whatIsDue } from '../decide/watch/schedule.js';
import { groupBy } from '../group-by.js';
import { type GroupRecord, newRecord } from '../model/record.js';
import { byKey } from '../rules/diff.js';
import type { Group, GroupInfo } from '../rules/group.js';
import { type Rule, ruleKey } from '../rules/rule.js';
import { SECOND } from '../time.js';
import type { Call } from '../trail/call.js';
import type { Known } from './rebuild.js';
import { move } from './steps.js';

/** A call is heard of at the end of its second, when the group shows all that the second did. */
const HEARD_AFTER = SECOND - 1;

export interface Played {
  alerts: Alert[];
  /** As the guard would have left it. */
  record: GroupRecord;
  /** At the end of the stretch. */
  group: Group;
}

/**
 * Takes the guard through a known stretch of one group's past, with no wait and no store. The settings must be in
 * `mode: alert`, so that nothing is written. The calls from before the stretch only say whose its first rules are.
 */
export function play(
  info: GroupInfo,
  calls: readonly Call[],
  known: Known,
  setting: Omit<Context, 'now'>,
  facts: Facts,
): Played {
  const rules = byKey(withIds(known.rules, calls, known.from));
  const steps = new Map(known.steps.map((step) => [step.at, step]));
  const read = (): Group => ({ ...info, rules: [...rules.values()] });
  const isNew = !!known.steps[0]?.creates;
  let record = isNew ? newRecord(info.id) : firstSeen(read(), calls, { ...setting, now: known.from - 1 });
  let [now, isDeleted] = [known.from, false];
  const alerts: Alert[] = [];

  const judgeWhatIsDue = (end: number): void => {
    for (;;) {
      const bySweep = record.watch.settling ? Infinity : sweptAt(record, setting);
      const dueAt = Math.min(nextDue(record, setting.settings, now) ?? Infinity, bySweep);
      if (dueAt >= end) return;
      now = Math.max(now, dueAt);
      if (whatIsDue(record, dueAt === bySweep, setting.settings, now) !== 'read') return;
      const context = { ...setting, now };
      const judged = isDeleted ? judgeAbsence(record, context) : judge(observe(record, read(), context), facts).record;
      alerts.push(...judged.outbox);
      record = { ...judged, outbox: [] };
      // As a real read does, this one takes time. So a decision that changes nothing cannot hold the clock.
      now++;
    }
  };

  const within = calls.filter(({ at }) => at >= known.from && at < known.until);
  for (const [at, some] of groupBy(within, (call) => call.at)) {
    judgeWhatIsDue(at + HEARD_AFTER);
    now = Math.max(now, at + HEARD_AFTER);
    const step = steps.get(at);
    if (step) move(rules, step, 1);
    isDeleted ||= !!step?.deletes;
    record = noteCalls(record, some, { ...setting, now });
  }
  judgeWhatIsDue(known.until);
  return { alerts, record, group: read() };
}

/** The record after the first sweep of a guardrail that had heard of the earlier calls. */
export function firstSeen(group: Group, calls: readonly Call[], context: Context): GroupRecord {
  const earlier = calls
    .filter(({ at }) => at <= context.now)
    .map((call, position) => ({ ...call, seq: position + 1, notedAt: call.at }));
  const record = { ...newRecord(group.id), calls: earlier, lastSeq: earlier.length };
  const observation = observe(record, group, context);
  return asJudged(adopt(observation).record, context.now);
}

/** A listing of groups has no rule ids. Without them the guard could not tell which call added a rule. */
export function withIds(rules: readonly Rule[], calls: readonly Call[], before: number): Rule[] {
  const adding = calls.filter(({ at, kind, result }) => at < before && kind === 'authorize' && result === 'ok');
  const added = byKey(adding.flatMap((call) => call.rules));
  return rules.map((rule) => (rule.id ? rule : { ...rule, id: added.get(ruleKey(rule))?.id }));
}

function sweptAt(record: GroupRecord, { settings }: Pick<Context, 'settings'>): number {
  return record.incidents.length > 0 ? endsByTimeAt(entryOf({ value: record }), settings) : Infinity;
}
