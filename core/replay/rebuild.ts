import { byKey } from '../rules/diff.js';
import { DEFAULT_EGRESS, type Rule, ruleKey } from '../rules/rule.js';
import { ruleText } from '../rules/rule-text.js';
import { DAY, isoTime, SECOND } from '../time.js';
import type { History } from './histories.js';
import type { Past } from './past.js';
import { move, type Step } from './steps.js';

/** A stretch of one group's past that the inputs do not determine. */
export interface Doubt {
  from: number;
  until: number;
  why: string;
}

/** The stretch that they do. */
export interface Known {
  from: number;
  until: number;
  /** At `from`. Of a group that is created then: those that EC2 gave it. */
  rules: Rule[];
  steps: Step[];
}

/** A listing that is further than this from the logs is not taken for the state in which they end. */
const LONGEST_GAP = DAY;

const IPV6_EGRESS: Rule = { ...DEFAULT_EGRESS, peer: { kind: 'ipv6', cidr: '::/0' } };

export function listingFitsLogs({ since, until, listedAt }: Past): boolean {
  return listedAt <= until + LONGEST_GAP && listedAt >= since - LONGEST_GAP;
}

/** The logs are taken to be whole up to here. */
export function endOf(past: Past): number {
  return listingFitsLogs(past) ? Math.max(past.until, past.listedAt) : past.until;
}

/** A group's rules over time: back from the listing if that can be done, and otherwise on from its Create. */
export function rebuild(history: History, steps: Step[], past: Past): { known?: Known; doubts: Doubt[] } {
  const { listed } = history;
  const [first] = steps;
  const end = endOf(past);
  if (listed && listingFitsLogs(past)) {
    const { start, doubts } = backwards(listed.rules, steps, past);
    const onwards = forwards(start, steps, end);
    return { known: onwards.known, doubts: [...doubts, ...onwards.doubts] };
  }
  const isDeleted = steps.some(({ deletes }) => deletes);
  const lacksDelete = listingFitsLogs(past) && !isDeleted && (first?.at ?? 0) <= past.listedAt;
  if (first?.creates && !lacksDelete)
    return forwards({ from: first.at, rules: bornWith(history, steps, past) }, steps, end);
  const why = !listingFitsLogs(past)
    ? 'The logs do not reach the listing, so they do not say what it had then.'
    : isDeleted
      ? 'It has been deleted, and is older than the logs, so nothing lists its rules.'
      : 'The listing lacks it, and the logs have no Delete of it.';
  return {
    doubts: [{ from: first?.creates ? first.at : past.since, until: isDeleted ? (steps.at(-1)?.at ?? end) : end, why }],
  };
}

type Start = Pick<Known, 'from' | 'rules'>;

function backwards(listed: readonly Rule[], steps: readonly Step[], past: Past): { start: Start; doubts: Doubt[] } {
  const earlier = steps.filter(({ at }) => at <= past.listedAt).reverse();
  const undone = (from: number): Rule[] => {
    const rules = byKey(listed);
    for (const step of earlier.filter(({ at }) => at >= from)) move(rules, step, -1);
    return [...rules.values()];
  };
  const rules = byKey(listed);
  const nextMoved = new Map<string, number>();
  for (const step of earlier) {
    const key = step.gap ? undefined : move(rules, step, -1);
    if (step.gap || key) {
      // A missing call may be anywhere between this one and the next that shows the rule.
      const from = key ? (nextMoved.get(key) ?? past.listedAt) + SECOND : step.at + SECOND;
      const doubt = { from: steps[0]?.creates ? steps[0].at : past.since, until: from, why: whyNot(step, key) };
      return { start: { from, rules: undone(from) }, doubts: [doubt] };
    }
    if (step.creates) return { start: { from: step.at, rules: [...rules.values()] }, doubts: [] };
    for (const moved of step.moves.keys()) nextMoved.set(moved, step.at);
  }
  return { start: { from: past.since, rules: [...rules.values()] }, doubts: [] };
}

function forwards(start: Start, all: readonly Step[], end: number): { known: Known; doubts: Doubt[] } {
  const steps = all.filter(({ at }) => at >= start.from);
  const rules = byKey(start.rules);
  const lastMoved = new Map<string, number>();
  for (const step of steps) {
    const key = step.gap ? undefined : move(rules, step, 1);
    if (step.gap || key) {
      const until = key ? (lastMoved.get(key) ?? start.from) : step.at;
      const known = { ...start, until, steps: steps.filter(({ at }) => at < until) };
      return { known, doubts: [{ from: until, until: end, why: whyNot(step, key) }] };
    }
    for (const moved of step.moves.keys()) lastMoved.set(moved, step.at);
  }
  // The last second is whole: its calls are in the logs.
  return { known: { ...start, until: end + SECOND, steps }, doubts: [] };
}

/** Where no input shows the VPC, a Revoke of the IPv6 egress that nobody added shows that EC2 gave it. */
function bornWith({ info }: History, steps: readonly Step[], { vpcs }: Past): Rule[] {
  const key = ruleKey(IPV6_EGRESS);
  const firstMove = steps.find(({ moves }) => moves.has(key))?.moves.get(key);
  const hasIpv6 = firstMove?.net ? firstMove.net < 0 : vpcs.get(info.vpcId ?? '')?.dualStack;
  return hasIpv6 ? [DEFAULT_EGRESS, IPV6_EGRESS] : [DEFAULT_EGRESS];
}

function whyNot({ at, gap, moves }: Step, key: string | undefined): string {
  const { before, after, net = 0 } = moves.get(key ?? '') ?? {};
  const rule = before ?? after;
  if (!rule) return `A call at ${isoTime(at)} ${gap}.`;
  const did = `${net > 0 ? 'added' : 'revoked'} ${ruleText(rule)}`;
  return `A call at ${isoTime(at)} ${did}, which does not fit the other calls or the listing. A record is missing.`;
}
