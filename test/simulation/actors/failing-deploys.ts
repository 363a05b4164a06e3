import { AwsError } from '../../../sandbox/aws-error.js';
import type { StoredRule } from '../../../sandbox/ec2/rule.js';
import { postgres } from '../../../sandbox/rules.js';
import type { ActOf } from '../history.js';
import { type Intent, isOpenToWorld } from '../truth.js';
import { inSession } from '../world/callers.js';
import { picked } from '../world/catalogue.js';
import { Hands } from './hands.js';

const REFUSALS = {
  throttled: new AwsError('RequestLimitExceeded', 'Request limit exceeded.', 503),
  denied: new AwsError('UnauthorizedOperation', 'You are not authorized to perform this operation.', 403),
  quota: new AwsError('RulesPerSecurityGroupLimitExceeded', 'The maximum number of rules has been reached.'),
};
const NO_SUCH_GROUP = 'sg-0000000000000dead';

/** Revokes a list, and fails to authorize it again. With `inTwo`, two resources share the list and fail side by side. */
export async function failedReplace(
  hands: Hands,
  { dropsOne, ending, gap, pick, goesOn, inTwo }: Omit<ActOf<'failed-replace'>, 'act' | 'by'>,
): Promise<void> {
  const list = pick ? picked(hands.live, pick) : hands.live;
  const wanted = dropsOne && list.length > 1 ? list.slice(0, -1) : list;
  const meaning = (ofDropped: Intent) => (rule: StoredRule) => (wanted.includes(rule) ? 'wanted' : ofDropped);
  if (ending === 'raced') {
    hands.authorize(wanted);
    await hands.wait(Math.min(gap, 4));
    hands.revoke(list, meaning('closed'));
  } else {
    const resources = inTwo && wanted.length > 1 ? [list.slice(0, 1), list.slice(1)] : [list];
    // Only the Authorize shows which rule the deploy means to drop.
    const revokes = resources.map((rules) => hands.revoke(rules, meaning('unclear')));
    for (const [position, rules] of resources.entries()) {
      await hands.wait(position === 0 ? gap : Math.min(gap, 4));
      const asked = rules.filter((rule) => wanted.includes(rule));
      const about = { rules: rules.slice(asked.length), revoke: revokes[position], intent: 'closed' as const };
      if (ending === 'duplicate') hands.authorize(withRepeat(asked), { about });
      else hands.authorize(asked, { about, refusal: REFUSALS[ending] });
    }
  }
  if (!goesOn) return;
  await hands.wait(15);
  hands.authorize([postgres(hands.scene.world.account.newRange())]);
}

export async function rollBack(stack: Hands, { gap }: ActOf<'roll-back'>): Promise<void> {
  const { live } = stack;
  await failedReplace(stack, { dropsOne: false, ending: 'duplicate', gap: 0 });
  await stack.wait(gap);
  stack.authorize(live);
}

/** A replace is rejected. The author mends the code, narrows one rule while at it, and applies again. */
export async function correctedRetry(hands: Hands, { otherSession, gap }: ActOf<'corrected-retry'>): Promise<void> {
  const { live, scene } = hands;
  const narrowed = worstOf(live);
  if (!narrowed) return;
  const revoke = hands.revoke(live, 'wanted');
  await hands.wait(0);
  hands.authorize(withRepeat(live));
  await hands.wait(gap);
  const kept = live.filter((rule) => rule !== narrowed);
  // With no rule in common, the second apply might be another resource of the first.
  const intent = kept.length > 0 || isOpenToWorld(narrowed) ? 'closed' : 'unclear';
  const replacement = { ...narrowed, account: undefined, peer: scene.world.account.newRange() };
  nextRun(hands, otherSession).authorize([...kept, replacement], { about: { rules: [narrowed], revoke, intent } });
}

/** Two pipelines share a role. One closes a rule, and the other, from older code, is rejected when it asks for it. */
export async function stalePipeline(hands: Hands, { otherSession, gap }: ActOf<'stale-pipeline'>): Promise<void> {
  const { live } = hands;
  const closed = worstOf(live);
  if (!closed) return;
  const revoke = hands.revoke([closed], 'closed');
  await hands.wait(gap);
  // Code that is out of date says nothing about what is wanted now.
  const about = { rules: [closed], revoke, intent: 'unclear' as const };
  nextRun(hands, otherSession).authorize(live.length > 1 ? live : withRepeat(live), { about });
}

/** Revokes rules to put another in their place, which EC2 refuses. Their traffic is wanted until that one exists. */
export async function failedSwap(
  hands: Hands,
  { pick, refusal, tries, corrects }: ActOf<'failed-swap'>,
): Promise<void> {
  const { account } = hands.scene.world;
  const rules = picked(hands.live, pick);
  const revoke = hands.revoke(rules, 'wanted');
  if (!revoke) return;
  const replacement = [postgres(account.newRange())];
  for (let tried = 0; tried < tries; tried++) {
    await hands.wait(tried);
    const about = { rules, revoke, intent: 'wanted' as const };
    if (refusal === 'no-such-group') hands.authorize([postgres(NO_SUCH_GROUP)], { about });
    else hands.authorize(replacement, { about, refusal: REFUSALS[refusal] });
  }
  if (!corrects) return;
  await hands.wait(130);
  // It has no rule in common with what went, so it might be any other change.
  hands.authorize(replacement, { about: { rules, revoke, intent: 'unclear' } });
}

function withRepeat(rules: readonly StoredRule[]): StoredRule[] {
  return [...rules, ...rules.slice(0, 1)];
}

function worstOf(rules: readonly StoredRule[]): StoredRule | undefined {
  return rules.find(isOpenToWorld) ?? rules.at(-1);
}

function nextRun(hands: Hands, otherSession: boolean): Hands {
  const { scene, by } = hands;
  return otherSession ? new Hands(scene, inSession(by, `run-${scene.group.calls.length}`)) : hands;
}
