import type { Present, Removal } from '../model/known-rules.js';
import { byRule, rulesOf } from '../model/known-rules.js';
import type { GroupRecord } from '../model/record.js';
import { isControllerRule } from '../policy/checks/comparison.js';
import type { Settings } from '../policy/settings.js';
import { without } from '../rules/diff.js';
import type { Rule } from '../rules/rule.js';
import { isAllowAllEgress, ruleKey, ruleKeys } from '../rules/rule.js';
import { DAY, SECOND, wholeSecond } from '../time.js';
import type { NotedCall } from '../trail/journal.js';
import { isOwn, type Journal } from '../trail/journal.js';
import { cameBack } from './call-memory.js';

// Step 3: which rules have come and gone since the group was last judged, and whose they are.

export type KnownRules = Required<Pick<GroupRecord, 'present' | 'removals'>>;

/** The rules that the group should have: those it has, less the offending ones, and those that may still come back. */
export function knownGood({ present, removals, incidents }: GroupRecord, now: number): Rule[] {
  const offending = rulesOf(incidents.flatMap((incident) => incident.offending));
  const missed = removals.filter(
    ({ leavesAt, incidentId, dropped, excused }) => leavesAt > now || (incidentId && !dropped && !excused),
  );
  return [...without(rulesOf(present), offending), ...rulesOf(missed)];
}

export function compare(
  record: GroupRecord,
  live: readonly Rule[],
  journal: Journal,
  settings: Settings,
  now: number,
): KnownRules {
  const liveKeys = ruleKeys(live);
  const isGone = ({ rule }: Present): boolean => !liveKeys.has(ruleKey(rule)) && !isControllerRule(rule);
  const offending = ruleKeys(rulesOf(record.incidents.flatMap((incident) => incident.offending)));
  const noticed = (was: Present): Removal => ({
    ...provenanceOf(was),
    noticedAt: now,
    leavesAt: now + settings.probationSeconds * SECOND,
    offended: offending.has(ruleKey(was.rule)) || undefined,
    keptOut: [],
  });
  const callIds = new Set(record.calls.map(({ id }) => id));
  const earlier = record.removals.filter(isGone).flatMap((removal): Removal | [] => {
    const { noticedAt, leavesAt, by, incidentId, alsoIn, keepsOpen, told } = removal;
    const returned = cameBack(removal, journal);
    // It came back and went again. If it had left the known good by then, it was a new rule that nobody judged.
    if (returned)
      return incidentId || returned.at < leavesAt
        ? { ...noticed(removal), putBack: !!told || removal.putBack, incidentId, alsoIn, keepsOpen }
        : [];
    const isRemembered = noticedAt > now - DAY && (!by || callIds.has(by));
    return incidentId || isRemembered ? removal : [];
  });
  const removals = [...earlier, ...lastKnown(record).filter(isGone).map(noticed)].map((removal) => ({
    ...withLatestOwner(removal, journal),
    by: journal.removals(removal.rule).at(-1)?.call.id,
  }));
  return { present: presentRules(record, live, journal, now), removals };
}

/** The rules that the group had when it was last judged, and those that only a snapshot has shown since. */
export function lastKnown({ present = [], removals, seen, lastSnapshotAt }: GroupRecord): Present[] {
  const unjudged = without(seen, rulesOf([...present, ...removals]));
  return [...present, ...unjudged.map((rule) => ({ rule, since: lastSnapshotAt }))];
}

/** The live rules, with what is known of where each came from. */
export function presentRules(record: GroupRecord, live: readonly Rule[], journal: Journal, now: number): Present[] {
  const [wasPresent, wasRemoved] = [byRule(record.present ?? []), byRule(record.removals)];
  return live.map((read) => {
    const before = wasPresent(read) ?? wasRemoved(read);
    const rule = withPeerAccount(read, before?.rule);
    const added = journal.addition(rule)?.call;
    const known = before && { ...provenanceOf(before), rule, putBack: !!wasRemoved(rule)?.told || before.putBack };
    if (added && isOwn(added)) {
      // The event that says whose it was may come after the restore.
      const theirs = journal.history(rule).findLast(({ effect, call }) => effect === 'added' && !isOwn(call))?.call;
      const entry = known ?? { rule, since: now };
      return { ...(theirs ? addedBy(theirs, entry) : entry), since: added.at, restoredAt: added.at };
    }
    if (added) return addedBy(added, known ?? { rule, since: now });
    const created = before ? undefined : bornWith(record, journal, rule);
    if (created) return { rule, since: created.at, owner: created.caller };
    const isUnbroken = known && wasPresent(rule) && (before.rule.id ?? rule.id) === rule.id;
    return isUnbroken ? known : { rule, since: now, original: before?.original, putBack: before?.original };
  });
}

/** The Create call, if this is the egress that EC2 gives every new group. It is the creator's, and is never revoked. */
export function bornWith({ calls }: GroupRecord, journal: Journal, rule: Rule): NotedCall | undefined {
  const untouched = isAllowAllEgress(rule) && !journal.sighting(rule) && journal.history(rule).length === 0;
  return untouched ? calls.find(({ kind }) => kind === 'create') : undefined;
}

/** For rules that nobody is asked about: they were there first, or an operator has accepted them. */
export function asOriginal(present: readonly Present[]): Present[] {
  return present.map((each) => (each.owner ? each : { ...each, original: true, putBack: undefined }));
}

function provenanceOf({ rule, since, owner, original, putBack, restoredAt }: Present): Present {
  return { rule, since, owner, original, putBack, restoredAt };
}

/** The event of the call that added the rule may come after the rule has gone. */
function withLatestOwner(removal: Removal, journal: Journal): Removal {
  const { rule, since } = removal;
  const added = journal.history(rule).findLast(({ effect }) => effect === 'added');
  const isThisCopy = added && (added.call.at >= wholeSecond(since) || (added.rule.id ?? rule.id) === rule.id);
  return isThisCopy && !isOwn(added.call) ? addedBy(added.call, removal) : removal;
}

function addedBy<Entry extends Present>({ at, caller }: NotedCall, before: Entry): Entry {
  const wasAnothers = before.original || (before.owner && before.owner.arn !== caller.arn);
  return {
    ...before,
    since: at,
    owner: caller,
    putBack: before.putBack || wasAnothers || undefined,
    restoredAt: undefined,
  };
}

/** EC2 stops naming a peer's account while the peer is out of reach, but an Authorize still needs it. */
function withPeerAccount(rule: Rule, earlier: Rule | undefined): Rule {
  return earlier && rule.peer.kind === 'group' && !rule.peer.account ? { ...rule, peer: earlier.peer } : rule;
}
