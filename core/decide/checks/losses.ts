import { groupBy } from '../../group-by.js';
import { rulesOf } from '../../model/known-rules.js';
import type { Comparison } from '../../policy/checks/comparison.js';
import { isControllerRule } from '../../policy/checks/comparison.js';
import { emptyGroup } from '../../policy/checks/empty-group.js';
import { failedReplace } from '../../policy/checks/failed-replace.js';
import { failedSwap } from '../../policy/checks/failed-swap.js';
import { lostRules } from '../../policy/checks/lost-rules.js';
import { openToWorld } from '../../policy/checks/open-to-world.js';
import { ruleRemoved } from '../../policy/checks/rule-removed.js';
import type { CheckId, Finding } from '../../policy/finding.js';
import { isGraver } from '../../policy/finding.js';
import { isTrusted } from '../../policy/trust.js';
import { distinct, without } from '../../rules/diff.js';
import type { Direction, Rule } from '../../rules/rule.js';
import { inDirection, ruleKey, ruleKeys } from '../../rules/rule.js';
import { coveredBy } from '../../rules/traffic.js';
import { DAY, isoTime, SECOND } from '../../time.js';
import { sessionOf } from '../../trail/call.js';
import type { NotedCall } from '../../trail/journal.js';
import type { Evidence } from '../evidence/evidence.js';
import { sessionBehind } from '../evidence/evidence.js';
import { isOwner } from '../evidence/intended.js';
import type { Facts } from '../facts.js';
import type { Observation } from '../observation.js';
import { settleTime } from '../watch/schedule.js';

// Step 5, for the rules that went: which check names each of them.

/** One direction of a group, as the loss checks see it. */
interface Scene {
  observation: Observation;
  facts: Facts;
  direction: Direction;
  /** Its removals, but for those that were intended. */
  gone: Evidence[];
  /** Those of them whose traffic no rule allows. */
  lost: Evidence[];
  live: Rule[];
}

interface LossCheck {
  id: CheckId;
  /** `named` is what the graver checks have named. */
  run(scene: Scene, named: ReadonlySet<string>): Finding[];
}

/** The gravest comes first. Several may name a rule, and the first of them is its `ground`. */
const LOSS_CHECKS: readonly LossCheck[] = [
  {
    id: 'failed-replace',
    run: ({ direction, gone, lost, observation: { policy, context } }) => {
      // A rule that another one covers is put back too, but it is no news for long, nor once it has been told.
      const recent = gone.filter(
        ({ removal }) => !removal.calledFixed && context.now - removal.noticedAt <= policy.probationSeconds * SECOND,
      );
      return [...groupBy(new Set([...recent, ...lost]), ({ askedAgain }) => askedAgain)].flatMap(([request, some]) =>
        request ? failedReplace(direction, rulesOf(some), request.errorCode) : [],
      );
    },
  },
  {
    id: 'failed-swap',
    run: ({ direction, lost, live }) =>
      [...groupBy(lost, ({ swappedFor }) => swappedFor)].flatMap(([request, some]) =>
        request ? failedSwap(direction, rulesOf(some), without(distinct(request.rules), live), request.errorCode) : [],
      ),
  },
  { id: 'empty-group', run: (scene) => emptyGroup(latestLoss(scene, earliestOf)) },
  {
    id: 'lost-rules',
    run: (scene, named) => {
      const lossOf = (gone: Evidence[]): Finding[] =>
        lostRules(latestLoss({ ...scene, gone }), scene.observation.policy.checks['lost-rules']);
      const others = scene.gone.filter(
        ({ rule, isDropped }) => !named.has(ruleKey(rule)) && !(isDropped && named.size > 0),
      );
      const isOther = ruleKeys(rulesOf(others));
      // A failed deploy must not make a large loss of the one rule that someone else removed beside it.
      return lossOf(scene.gone).filter(
        ({ rules }) => !rules.some((rule) => isOther.has(ruleKey(rule))) || lossOf(others).length > 0,
      );
    },
  },
  {
    id: 'rule-removed',
    run: (scene, named) => {
      const missed = scene.lost.filter((each) => !named.has(ruleKey(each.rule)) && isMissed(each, scene));
      return [...groupBy(missed, ({ removal }) => removal.owner?.arn).values()].map((some) => {
        const { owner, since = 0 } = some[0]?.removal ?? {};
        return ruleRemoved(scene.direction, rulesOf(some), owner && { caller: owner, at: isoTime(since) });
      });
    },
  },
];

export interface Loss extends Evidence {
  /** The gravest check that names it. */
  ground: CheckId;
  namedBy: CheckId[];
  wantsRestore: boolean;
  /** Nobody has been told of it under a check as grave. */
  isNews: boolean;
}

interface Losses {
  findings: Finding[];
  losses: Loss[];
}

/** `live` is the group as it will be once the offending rules have been dealt with. */
export function findLosses(
  observation: Observation,
  facts: Facts,
  evidence: readonly Evidence[],
  live: readonly Rule[],
  direction: Direction,
): Losses {
  const { checks } = observation.policy;
  const gone = evidence.filter(({ rule, intended }) => rule.direction === direction && !intended);
  if (gone.length === 0) return { findings: [], losses: [] };
  const counted = inDirection(live, direction).filter((rule) => !isControllerRule(rule));
  const isAllowed = coveredBy(inDirection(live, direction));
  const scene = {
    observation,
    facts,
    direction,
    gone,
    lost: gone.filter(({ rule }) => !isAllowed(rule)),
    live: counted,
  };

  const findings: Finding[] = [];
  const naming = new Map<string, CheckId[]>();
  for (const { id, run } of LOSS_CHECKS.filter((check) => checks[check.id].action !== 'off')) {
    const found = run(scene, new Set(naming.keys()));
    findings.push(...found);
    for (const key of ruleKeys(found.flatMap(({ rules }) => rules))) naming.set(key, [...(naming.get(key) ?? []), id]);
  }

  // The alert about a failed replace lists what it dropped. A rule that is noticed after that alert needs its own.
  const listsDropped = gone.some(
    ({ rule, removal }) => naming.get(ruleKey(rule))?.[0] === 'failed-replace' && removal.told !== 'failed-replace',
  );
  const losses = gone.flatMap((each): Loss | [] => {
    const named = naming.get(ruleKey(each.rule)) ?? [];
    const [ground] = named;
    const { told } = each.removal;
    // A verdict is never softened: a failed swap that was corrected does not become a wipe to undo.
    if (!ground || isGraver(told, ground) || (each.isDropped && listsDropped)) return [];
    const deciding = ground === 'empty-group' ? named : [ground];
    const isDenied = ground === 'failed-swap' && each.swappedFor?.result === 'denied';
    const wantsRestore = !each.isDropped && !isDenied && deciding.some((id) => checks[id].action === 'restore');
    return { ...each, ground, namedBy: named, wantsRestore, isNews: told !== ground };
  });
  return { findings, losses };
}

/**
 * The direction before its latest removal and those that were still in the known good then, and as it is now. What a
 * trusted caller removes leaves the known good at once, but still adds up with what the same session goes on to remove.
 */
function latestLoss({ direction, gone, live, observation }: Scene, wentAt = noticedAtOf): Comparison {
  const counting = gone.filter(({ removal, isDropped }) => !(isDropped && removal.told === 'failed-replace'));
  const latest = Math.max(...counting.map(({ removal }) => removal.noticedAt));
  const last = counting.filter(({ removal }) => removal.noticedAt === latest);
  const lastSessions = new Set(last.map(sessionBehind));
  const lastWentAt = Math.min(...last.map((each) => wentAt(each, observation)));
  const { probationSeconds, trustedCallers } = observation.policy;
  const wasStillKnown = (each: Evidence): boolean => {
    const isRespondersOwn =
      lastSessions.has(sessionBehind(each)) && each.calls.some(({ caller }) => isTrusted(caller, trustedCallers));
    if (isRespondersOwn) return each.removal.noticedAt + probationSeconds * SECOND > lastWentAt;
    return each.removal.leavesAt > (each.isClosedByTrusted ? latest : lastWentAt);
  };
  const together = counting.filter((each) => each.removal.noticedAt === latest || wasStillKnown(each));
  return { direction, knownGood: [...live, ...without(rulesOf(together), live)], live };
}

function noticedAtOf({ removal }: Evidence, _observation: Observation): number {
  return removal.noticedAt;
}

/** When it would have been noticed, had its event come at once. Without one, it may have gone with the removal before. */
function earliestOf(
  { removal: { noticedAt }, calls: [call] }: Evidence,
  { policy, removals, journal }: Observation,
): number {
  if (call) return Math.min(noticedAt, call.at + settleTime(call, policy));
  const before = journal.once(`noticed before ${noticedAt}`, () =>
    Math.max(0, ...removals.map((other) => other.noticedAt).filter((at) => at < noticedAt)),
  );
  return before - 1;
}

/** Someone may still want this rule: it was not its owner who removed it, or not knowingly. */
function isMissed({ rule, removal, calls }: Evidence, { observation: { policy, journal }, facts }: Scene): boolean {
  const isOwnersChoice = (call: NotedCall): boolean =>
    isOwner(call.caller, removal) &&
    !(call.caller.tool && policy.checks['rule-removed'].by === 'anyone') &&
    !journal.failedRequests(rule).some((request) => stillWants(request, call, policy.probationSeconds));
  if (removal.offended || isGraver(removal.told, 'rule-removed')) return false;
  if (calls.length > 0 && calls.every((call) => isTrusted(call.caller, policy.trustedCallers) || isOwnersChoice(call)))
    return false;
  // Closing a port that was open to the world is what we ask for.
  return (
    openToWorld([rule], policy.checks['open-to-world'], facts.lookups.prefixLists).length === 0 && facts.lookups.inUse()
  );
}

/**
 * A failed request for a rule shows that its remover did not mean to lose it. After a Revoke, that is for the graver
 * checks to say. They pass over an edit.
 */
function stillWants(request: NotedCall, removal: NotedCall, probationSeconds: number): boolean {
  const after = request.at - removal.at;
  const wasDuplicate = request.errorCode === 'InvalidPermission.Duplicate' && after <= 0 && after > -DAY;
  const undoesEdit = removal.kind === 'modify' && after >= 0 && after <= probationSeconds * SECOND;
  return (
    (wasDuplicate && request.caller.arn === removal.caller.arn) ||
    (undoesEdit && sessionOf(request) === sessionOf(removal))
  );
}
