import { importId } from '../../core/alerts/import-ids.js';
import { groupBy } from '../../core/group-by.js';
import { rulesOf } from '../../core/model/known-rules.js';
import { byKey, diffRules, isEmptyDiff } from '../../core/rules/diff.js';
import { inDirection, type Rule, ruleKey, ruleKeys } from '../../core/rules/rule.js';
import { authorizedBy, isChanging, revokedBy } from '../check/calls.js';
import { everyRule, type Sighting } from '../check/model.js';
import { faultsOf } from '../check/predict/invalid-rules.js';
import type { PlanInput } from './plan-input.js';

// What it takes for a plan to end with the rules that EC2 holds, without revoking or authorizing one of them again.

export const LIST_RULES = '`aws ec2 describe-security-group-rules`';

const SHARED =
  'Its list has a new peer, and other instances share its block, so it cannot leave the code alone. Give it only the peers that EC2 has, put the new ones in another resource, and plan again.';

interface About {
  groupId: string;
  address: string;
}

export type Move = About &
  (
    | { kind: 'import'; id: string }
    /** Its list has changed, so an import would replace it. One resource for each peer takes its place. */
    | { kind: 'split'; rules: Rule[] }
    /** It leaves the state and keeps its rules in EC2. `isInCode` if the code is to go on having it. */
    | { kind: 'forget'; isInCode: boolean }
    /** An inline rule that changed its description by itself would be revoked first. */
    | { kind: 'redescribe'; rules: Rule[] }
    /** The code no longer has these rules, and no resource is left to revoke them. With their ids, a command can. */
    | { kind: 'orphans'; rules: Rule[] }
    | { kind: 'problem'; why: string }
  );

/** `sightings` are the plan's of one group. In `rules` of a `split`, one that EC2 holds has its id. */
export function handOver(
  groupId: string,
  sightings: Sighting[],
  live: Rule[],
  { vanished, targets, sharedBlocks }: PlanInput,
): Move[] {
  if (sightings.some(({ role }) => role === 'gone')) return [];
  const owners = sightings.flatMap((each) => each.owners ?? []);
  const secrets = ruleKeys(sightings.filter(({ secret }) => secret).flatMap(everyRule));
  const held = byKey(live);
  const declarers = groupBy(
    owners.flatMap(({ after }) => after),
    ({ rule }) => ruleKey(rule),
  );
  const isLive = (rule: Rule): boolean => held.has(ruleKey(rule));
  const isKept = (rule: Rule): boolean => isLive(rule) && declarers.has(ruleKey(rule));
  const asHeld = (rule: Rule): Rule => ({ ...rule, id: held.get(ruleKey(rule))?.id });

  const isSure = owners.every(({ doubts }) => doubts.length === 0);
  const unclaimed = new Set(live.flatMap((rule) => (isKept(rule) ? [] : rule.direction)));

  const moves = owners.flatMap((owner): Move[] => {
    const { form, change, place, direction } = owner;
    const about = { groupId, address: place.address };
    const after = rulesOf(owner.after);
    const problem = (why: string): Move[] => [{ ...about, kind: 'problem', why }];
    const obstacle = (shown: Rule[], needIds: Rule[]): string | undefined => {
      const [doubt] = [...owner.doubts, ...faultsOf(owner)];
      const repeated = after.some((rule) => (declarers.get(ruleKey(rule))?.length ?? 0) > 1);
      if (doubt) return `${doubt.reason} Correct that, and plan again.`;
      if (repeated) return 'One of its rules is declared twice. `check` says which. Correct that, and plan again.';
      if (shown.some((rule) => secrets.has(ruleKey(rule))))
        return 'Its rules hold a sensitive value, which the blocks would show. Import it by hand.';
      return needIds.some((rule) => isLive(rule) && !asHeld(rule).id)
        ? `The listing lacks the ids of its rules. Name the output of ${LIST_RULES}.`
        : undefined;
    };

    if (form === 'inline') {
      // A failed update leaves its own descriptions in the state, and a refresh does not correct them.
      const redescribed = diffRules(live, after).redescribed.map(({ to }) => asHeld(to));
      const isStateWrong = change === 'update' && !isEmptyDiff(diffRules(inDirection(live, direction), owner.before));
      if (redescribed.length === 0 && !isStateWrong) return [];
      const why = obstacle(redescribed, redescribed);
      if (why) return problem(why);
      return [
        ...(redescribed.length > 0 ? [{ ...about, kind: 'redescribe' as const, rules: redescribed }] : []),
        { ...about, kind: 'forget', isInCode: true },
        { ...about, kind: 'import', id: groupId },
      ];
    }

    const adopts = authorizedBy(owner).some(isLive);
    const mayAdopt = isChanging(owner) && owner.doubts.length > 0 && unclaimed.has(direction);
    if (!adopts && !mayAdopt && !revokedBy(owner).some(isKept)) return [];
    const isSplit = form === 'list' && adopts && !after.every(isLive);
    const why = obstacle(form === 'list' && adopts ? after : [], form === 'single' || isSplit ? after : []);
    if (why) return problem(why);
    if (isSplit && sharedBlocks.has(place.address)) return problem(SHARED);
    const [first] = after;
    const id =
      form === 'list'
        ? importId(groupId, after, targets.get(place.address)?.isSelf ? 'self' : groupId)
        : first && asHeld(first).id;
    const orphans = owner.before
      .filter((rule) => isLive(rule) && !isKept(rule))
      .map((rule) => (isSure && !secrets.has(ruleKey(rule)) ? asHeld(rule) : rule));
    // An import block is ignored while the state has the address, even with an id that EC2 no longer knows.
    const isInState = owner.before.length > 0 || vanished.has(place.address);
    return [
      ...(isInState ? [{ ...about, kind: 'forget' as const, isInCode: change !== 'delete' && !isSplit }] : []),
      ...(isSplit ? [{ ...about, kind: 'split' as const, rules: after.map(asHeld) }] : []),
      ...(!isSplit && adopts && id ? [{ ...about, kind: 'import' as const, id }] : []),
      ...(orphans.length > 0 ? [{ ...about, kind: 'orphans' as const, rules: orphans }] : []),
    ];
  });
  // Both directions of a group's inline rules belong to one address.
  const once = groupBy(moves, (move) =>
    move.kind === 'import' || move.kind === 'forget' ? `${move.kind} ${move.address}` : move,
  );
  return [...once.values()].flatMap((same) => same.slice(0, 1));
}

/** A `removed` block takes a whole resource, and only one that the code no longer has. */
export function needsStateRm(move: Move): boolean {
  return move.kind === 'forget' && (move.isInCode || move.address.includes('['));
}
