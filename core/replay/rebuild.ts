import { clockTime } from '../alerts/story.js';
import { byKey, without } from '../rules/diff.js';
import { DEFAULT_EGRESS, type Rule, ruleKey } from '../rules/rule.js';
import { ruleText } from '../rules/rule-text.js';
import { isoTime, SECOND } from '../time.js';
import type { History } from './histories.js';
import { endOf, listingFitsLogs, type Past } from './past.js';
import { move, type Step } from './steps.js';

/** A stretch of one group's past that the inputs do not determine. */
export interface Doubt {
  from: number;
  until: number;
  why: string;
}

/** A stretch that they do. */
export interface Known {
  from: number;
  until: number;
  /** At `from`. Of a group that is created then: those that EC2 gave it. */
  rules: Rule[];
  steps: Step[];
}

/** Each list is oldest first. */
interface Rebuilt {
  known: Known[];
  doubts: Doubt[];
}

const IPV6_EGRESS: Rule = { ...DEFAULT_EGRESS, peer: { kind: 'ipv6', cidr: '::/0' } };

/** A group's rules over time: back from the listing as far as that can be done, and on from its Create. */
export function rebuild(history: History, steps: Step[], past: Past, quietSeconds: number): Rebuilt {
  const { listed } = history;
  const [first] = steps;
  const end = endOf(past);
  const birth = first?.creates ? { from: first.at, rules: bornWith(history, steps, past) } : undefined;
  if (listed && listingFitsLogs(past)) {
    const { start, stop } = backwards(listed.rules, steps, past);
    if (!stop) return forwards(start, steps, end);
    const quiet = quietTime(history, start.from, quietSeconds);
    const late = forwards(start, steps, end);
    // A call that says too little hides nothing before it. A missing record may not be the only one.
    const early = birth && stop.isGap ? forwards(birth, steps, end) : undefined;
    const { from = birth?.from ?? past.since, why = stop.why } = early?.doubts[0] ?? {};
    return {
      known: [...(early?.known ?? []), ...late.known.flatMap((known) => startingAt(quiet, known))],
      doubts: [{ from, until: quiet, why: why === stop.why ? why : `${why} ${stop.why}` }, ...late.doubts],
    };
  }
  const isDeleted = steps.some(({ deletes }) => deletes);
  const lacksDelete = listingFitsLogs(past) && !isDeleted && (first?.at ?? 0) <= past.listedAt;
  if (birth && !lacksDelete) return forwards(birth, steps, end);
  const why = !listingFitsLogs(past)
    ? 'The logs do not reach the listing, so they do not say what it had then.'
    : isDeleted
      ? 'It has been deleted, and is older than the logs, so nothing lists its rules.'
      : 'The listing lacks it, and the logs have no Delete of it.';
  return {
    known: [],
    doubts: [{ from: birth?.from ?? past.since, until: isDeleted ? (steps.at(-1)?.at ?? end) : end, why }],
  };
}

type Start = Pick<Known, 'from' | 'rules'>;

/** Why going backwards ended early. Without `isGap`, a record is missing. */
interface Stop {
  why: string;
  isGap: boolean;
}

function backwards(listed: readonly Rule[], steps: readonly Step[], past: Past): { start: Start; stop?: Stop } {
  const earlier = steps.filter(({ at }) => at <= past.listedAt).reverse();
  const undone = (from: number): Rule[] => {
    const rules = byKey(listed);
    for (const step of earlier.filter(({ at }) => at >= from)) move(rules, step, -1);
    return [...rules.values()];
  };
  const rules = byKey(listed);
  const nextMoved = new Map<string, number>();
  // A missing call may be anywhere before the next one that shows the rule.
  const shownAt = (key: string): number => nextMoved.get(key) ?? past.listedAt;
  const stopAfter = (at: number, why: string, isGap = false): { start: Start; stop: Stop } => ({
    start: { from: at + SECOND, rules: undone(at + SECOND) },
    stop: { why, isGap },
  });
  for (const step of earlier) {
    if (step.gap) return stopAfter(step.at, whyNot(step), true);
    const key = move(rules, step, -1);
    if (key) return stopAfter(shownAt(key), whyNot(step, key));
    for (const moved of step.moves.keys()) nextMoved.set(moved, step.at);
    if (!step.creates) continue;
    const unexplained = without([...rules.values()], [DEFAULT_EGRESS, IPV6_EGRESS]);
    const [latest] = unexplained.sort((a, b) => shownAt(ruleKey(b)) - shownAt(ruleKey(a)));
    if (!latest) return { start: { from: step.at, rules: [...rules.values()] } };
    const why = `It was created at ${clockTime(isoTime(step.at))}, and no call added ${ruleText(latest)}. A record is missing.`;
    return stopAfter(shownAt(ruleKey(latest)), why);
  }
  return { start: { from: past.since, rules: [...rules.values()] } };
}

function forwards(start: Start, all: readonly Step[], end: number): Rebuilt {
  const steps = all.filter(({ at }) => at >= start.from);
  const rules = byKey(start.rules);
  const lastMoved = new Map<string, number>();
  for (const step of steps) {
    const key = step.gap ? undefined : move(rules, step, 1);
    if (step.gap || key) {
      const until = key ? (lastMoved.get(key) ?? start.from) : step.at;
      const known = { ...start, until, steps: steps.filter(({ at }) => at < until) };
      return {
        known: until > start.from ? [known] : [],
        doubts: [{ from: until, until: end, why: whyNot(step, key) }],
      };
    }
    for (const moved of step.moves.keys()) lastMoved.set(moved, step.at);
  }
  // The last second is whole: its calls are in the logs.
  return { known: [{ ...start, until: end + SECOND, steps }], doubts: [] };
}

/** After a doubt, the calls that follow soon may belong to the change that is not known. So judging starts after them. */
function quietTime({ calls }: History, after: number, quietSeconds: number): number {
  let from = after;
  for (const { call } of calls) if (call.at >= from && call.at < from + quietSeconds * SECOND) from = call.at + SECOND;
  return from;
}

function startingAt(from: number, known: Known): Known[] {
  if (from >= known.until) return [];
  const rules = byKey(known.rules);
  for (const step of known.steps.filter(({ at }) => at < from)) move(rules, step, 1);
  return [{ ...known, from, rules: [...rules.values()], steps: known.steps.filter(({ at }) => at >= from) }];
}

/** Where no input shows the VPC, a Revoke of the IPv6 egress that nobody added shows that EC2 gave it. */
function bornWith({ info }: History, steps: readonly Step[], { vpcs }: Past): Rule[] {
  const key = ruleKey(IPV6_EGRESS);
  const firstMove = steps.find(({ moves }) => moves.has(key))?.moves.get(key);
  const hasIpv6 = firstMove?.net ? firstMove.net < 0 : vpcs.get(info.vpcId ?? '')?.dualStack;
  return hasIpv6 ? [DEFAULT_EGRESS, IPV6_EGRESS] : [DEFAULT_EGRESS];
}

function whyNot({ at, gap, moves }: Step, key?: string): string {
  const time = clockTime(isoTime(at));
  const { before, after, net = 0 } = moves.get(key ?? '') ?? {};
  const rule = before ?? after;
  if (!rule) return `A call at ${time} ${gap}.`;
  const did = `${net > 0 ? 'added' : 'revoked'} ${ruleText(rule)}`;
  return `A call at ${time} ${did}, which does not fit the other calls or the listing. A record is missing.`;
}
