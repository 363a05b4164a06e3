import type { Changes, Skipped } from '../../alerts/alert.js';
import type { Restore } from '../../model/record.js';
import { among, byKey, without } from '../../rules/diff.js';
import { type Rule, ruleKey } from '../../rules/rule.js';
import { portsKey } from '../../rules/traffic.js';
import { wholeSecond } from '../../time.js';
import type { Journal } from '../../trail/journal.js';

export type Writes = Pick<Restore, 'add' | 'revoke' | 'redescribe'>;

export function byOperator(restore: Restore): boolean {
  return restore.alert.operator !== undefined;
}

/** What the group still lacks of a restore. The rules to revoke or redescribe have their live ids. */
export function outstanding(restore: Restore, live: readonly Rule[]): Writes {
  const liveRules = byKey(live);
  // A rule that was put back under a new id is still what an operator asked to have revoked. For the guard it is
  // somebody's new decision, and is judged as one.
  const isTarget = (rule: Rule): boolean => byOperator(restore) || restore.revoke.some(({ id }) => id === rule.id);
  return {
    add: without(restore.add, live),
    revoke: among(live, restore.revoke).filter(isTarget),
    redescribe: restore.redescribe.flatMap((rule) => {
      const shown = liveRules.get(ruleKey(rule));
      return shown && shown.description !== rule.description ? { ...rule, id: shown.id } : [];
    }),
  };
}

/** The same, less the rules that were added once: whoever removed those again meant it. */
export function unwritten(restore: Restore, live: readonly Rule[]): Writes {
  const writes = outstanding(restore, live);
  const written = new Set(restore.written);
  return { ...writes, add: writes.add.filter((rule) => !written.has(ruleKey(rule))) };
}

/** A rule has come that the decision knew nothing of, and some of ours are still out. It may be a later apply's, which drops them. */
export function isOvertaken(restore: Restore, decidedOn: readonly Rule[], live: readonly Rule[]): boolean {
  const stillOut = new Set(without(restore.add, live).map(portsKey));
  return (
    !byOperator(restore) && without(live, [...decidedOn, ...restore.add]).some((rule) => stillOut.has(portsKey(rule)))
  );
}

type Progress = Pick<Restore, 'written' | 'skipped'>;

/** What the next attempt goes on from, after one that failed. An operator's may yet make room, so it asks again. */
export function progressToKeep(restore: Restore, { written, skipped }: Progress): Progress | undefined {
  const final = skipped.filter(({ cause }) => !byOperator(restore) || (cause !== 'quota' && cause !== 'put-back'));
  return written.length + final.length > 0 ? { written, skipped: final } : undefined;
}

export function withProgress(restore: Restore, progress: Progress): Restore {
  const less = (rules: Rule[], change: Skipped['change']): Rule[] =>
    without(
      rules,
      progress.skipped.filter((each) => each.change === change).map(({ rule }) => rule),
    );
  return {
    ...restore,
    add: less(restore.add, 'add'),
    revoke: less(restore.revoke, 'revoke'),
    redescribe: less(restore.redescribe, 'redescribe'),
    written: [...new Set([...restore.written, ...progress.written])],
    skipped: [...restore.skipped, ...progress.skipped],
  };
}

export function skipAll(writes: Writes, reason: (rule: Rule, change: Skipped['change']) => Skipped | []): Skipped[] {
  return (['add', 'revoke', 'redescribe'] as const).flatMap((change) =>
    writes[change].flatMap((rule) => reason(rule, change)),
  );
}

export function restoreOutcome({
  added,
  revoked,
  redescribed,
  skipped,
}: Changes): 'restored' | 'partly-restored' | 'failed' {
  if (added.length + revoked.length + redescribed.length === 0) return 'failed';
  return skipped.length > 0 ? 'partly-restored' : 'restored';
}

/** Only a rule that was there can be revoked, so a later Revoke proves that it had come back. */
export function wentAgain(rule: Rule, restore: Restore, journal: Journal): boolean {
  return journal
    .removals(rule)
    .some(({ call }) => call.seq > restore.decidedAfter && call.at >= wholeSecond(restore.decidedAt));
}
