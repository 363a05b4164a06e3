import type { Restore } from '../decide/record.js';
import { byOperator, skip, unwritten } from '../decide/restore-progress.js';
import { heldBack } from '../decide/verdict.js';
import { among, without } from '../rules/diff.js';
import { inDirection, type Rule, ruleKey } from '../rules/rule.js';
import type { RuleWriter } from './rule-writer.js';

/** Adds before it revokes, so that no wanted traffic is cut off in between. */
export async function applyRestore(writer: RuleWriter, restore: Restore, live: readonly Rule[]): Promise<void> {
  const { add, revoke, redescribe } = unwritten(restore, live);
  await writer.add(add);
  const rest = byOperator(restore) ? await makeRoom(writer, revoke) : revoke;

  const written = new Set(writer.written);
  const remaining = [...without(live, rest), ...add.filter((rule) => written.has(ruleKey(rule)))];
  const emptied = restore.keepFilled.filter((direction) => inDirection(remaining, direction).length === 0);
  const last = rest.filter(({ direction }) => emptied.includes(direction));
  writer.skipped.push(...last.map((rule) => heldBack(rule, 'revoke', 'last-rule')));
  await writer.revoke(without(rest, last));
  await writer.redescribe(redescribe);
}

/**
 * Revokes unwanted rules early, but only as many as the quota forces, and puts them back if that did not let a rule in.
 * Gives the unwanted rules that it did not touch.
 */
async function makeRoom(writer: RuleWriter, unwanted: Rule[]): Promise<Rule[]> {
  const blocked = (): Rule[] => writer.skipped.filter(({ cause }) => cause === 'quota').map(({ rule }) => rule);
  let rest = unwanted;
  let inVain: Rule[] = [];
  try {
    for (let waiting = blocked(); ; waiting = blocked()) {
      const first = waiting.find((rule) => rest.some((other) => competes(rule, other)));
      if (!first) return rest;
      const alike = waiting.filter(
        ({ direction, peer }) => direction === first.direction && peer.kind === first.peer.kind,
      );
      const leaving = rest.filter((other) => competes(first, other)).slice(0, alike.length);
      rest = without(rest, leaving);
      await writer.revoke(leaving);
      inVain.push(...leaving);
      writer.skipped = writer.skipped.filter(({ rule }) => !alike.includes(rule));
      const writtenBefore = writer.written.length;
      await writer.add(alike);
      if (writer.written.length > writtenBefore) inVain = without(inVain, inDirection(inVain, first.direction));
    }
  } finally {
    await writer.add(inVain);
    const notBack = writer.skipped.filter(({ change }) => change === 'add').map(({ rule }) => rule);
    writer.skipped.push(...without(inVain, among(notBack, inVain)).map((rule) => skip(rule, 'revoke', 'put-back')));
  }
}

/** IPv4 and IPv6 each have a quota of their own. A group counts in both, and a list in one that we cannot tell. */
function competes(a: Rule, b: Rule): boolean {
  return a.direction === b.direction && (a.peer.kind === b.peer.kind || !('cidr' in a.peer && 'cidr' in b.peer));
}
