import type { Settings } from '../../policy/settings.js';
import { distinct } from '../../rules/diff.js';
import type { Direction, Rule } from '../../rules/rule.js';
import { SECOND } from '../../time.js';
import { sessionOf } from '../../trail/call.js';
import type { Journal, NotedCall } from '../../trail/journal.js';

// What the failed Authorize calls of the session that revoked a rule say about that rule.

/** A deploy tool's calls race, so its Authorize may come this long before its Revoke. */
export const RACE = 10 * SECOND;

interface Failure {
  /**
   * - `asked-again`: the session failed to add this very rule again. That is a failed replace.
   * - `dropped`: it failed to add other rules of the same change again, and left this one out.
   * - `other`: it failed to add something else, or was denied. That may be a failed swap.
   */
  kind: 'asked-again' | 'dropped' | 'other';
  revoke: NotedCall;
  /** The failed calls that show it, oldest first. */
  requests: [NotedCall, ...NotedCall[]];
}

type Windows = Pick<Settings, 'probationSeconds' | 'deploySettleSeconds'>;

export function failureOf(rule: Rule, journal: Journal, windows: Windows): Failure | undefined {
  const removals = journal.removals(rule).map(({ call }) => call);
  const revoke = removals.at(-1);
  if (!revoke || removals.some((call) => call.kind !== 'revoke' || sessionOf(call) !== sessionOf(revoke)))
    return undefined;
  const added = journal.history(rule).findLast(({ effect }) => effect === 'added')?.call;
  const failed = failedAround(revoke, rule.direction, journal, windows).filter(
    ({ request }) => !added || (request.at >= added.at && request.seq > (added.ownAfter ?? 0)),
  );
  const asking = new Set(journal.failedRequests(rule));
  const kinds = [
    ['asked-again', failed.filter(({ request }) => asking.has(request) && request.result !== 'denied')],
    ['dropped', failed.filter(({ isReplace }) => isReplace)],
    ['other', failed],
  ] as const;
  for (const [kind, [first, ...later]] of kinds) {
    if (first) return { kind, revoke, requests: [first.request, ...later.map(({ request }) => request)] };
  }
}

/** That deploy has failed for good. A throttled call may yet be made good, and CloudFormation rolls back by itself. */
export function needsNoWait(failure: Failure | undefined): boolean {
  if (!failure || failure.kind === 'other' || failure.revoke.caller.tool === 'cloudformation') return false;
  return failure.requests.some(({ result }) => result === 'rejected');
}

interface Failed {
  request: NotedCall;
  /** It asks for a rule that the same change revoked. */
  isReplace: boolean;
}

function failedAround(revoke: NotedCall, direction: Direction, journal: Journal, windows: Windows): Failed[] {
  const follows = (request: NotedCall, at: number): boolean =>
    request.at >= at - (revoke.caller.tool ? RACE : 0) && request.at <= at + windows.probationSeconds * SECOND;
  const isOfThisChange = (at: number): boolean => Math.abs(at - revoke.at) <= windows.deploySettleSeconds * SECOND;
  return journal.once(`failed around ${revoke.seq}`, () =>
    failuresOfSession(revoke, direction, journal)
      .filter(
        ({ request }) => follows(request, revoke.at) && (revoke.caller.tool || !cameFirst(request, revoke, journal)),
      )
      .map(({ request, revokedAt }) => ({
        request,
        isReplace: request.result !== 'denied' && revokedAt.some((at) => isOfThisChange(at) && follows(request, at)),
      })),
  );
}

/** The session's failed requests, each with the times at which that session revoked the rules that it asks for. */
function failuresOfSession(
  call: NotedCall,
  direction: Direction,
  journal: Journal,
): { request: NotedCall; revokedAt: number[] }[] {
  const session = sessionOf(call);
  return journal.once(`failures ${direction} ${session}`, () =>
    journal
      .requests(call.caller, direction)
      .filter((request) => request.result !== 'ok' && sessionOf(request) === session)
      .map((request) => {
        const touches = request.rules.flatMap((rule) => journal.history(rule));
        const revokes = touches.filter((touch) => touch.effect === 'removed' && sessionOf(touch.call) === session);
        return { request, revokedAt: [...new Set(revokes.map((touch) => touch.call.at))] };
      }),
  );
}

/** Within one second: if the Revoke took every rule of the request, the duplicate can only have been met before it. */
function cameFirst(request: NotedCall, revoke: NotedCall, journal: Journal): boolean {
  return (
    request.at === revoke.at &&
    request.errorCode === 'InvalidPermission.Duplicate' &&
    distinct(request.rules).length === request.rules.length &&
    request.rules.every((rule) => journal.removals(rule).some(({ call }) => call === revoke))
  );
}
