import { type Group, has, incidentDays, isOwn, keyOf, NEVER, type Truth } from '../../truth.js';
import { clockTime } from '../../world/diary.js';
import { DAY, HOUR } from '../../world/scheduler.js';
import { decisions } from '../contract.js';
import { firstThatApplies, type Property, type Trials } from '../property.js';
import { hasOffended, isDeletion, outagesOf } from './outages.js';
import { mayBeAccepted, type Trouble, troublesOf } from './still-broken.js';
import { about, type Report, reportsOf } from './told.js';

/** `status` lists what was reported as open for as long as it is broken, and every incident ends aloud and truly. */
export const neverFalselyGreen: Property = {
  waivers: { 'never-falsely-green': { 'may-be-accepted': 10, 'may-not-keep-it-open': 20 }, 'ends-aloud': {} },
  examine(truth, trials) {
    const reports = reportsOf(truth);
    for (const group of truth.groups) {
      const outages = outagesOf(group);
      for (const opening of about(group, reports).filter(({ state }) => state === 'open')) {
        const ofIncident = reports.filter(({ incidentId }) => incidentId === opening.incidentId);
        for (const trouble of troublesOf(group, outages, opening))
          checkShown(truth, group, opening, ofIncident, trouble, trials);
      }
    }
    for (const id of new Set(reports.flatMap(({ state, incidentId }) => (state === 'open' && incidentId) || []))) {
      checkEnded(
        truth,
        reports.filter(({ incidentId }) => incidentId === id),
        trials,
      );
    }
  },
};

function checkShown(
  truth: Truth,
  group: Group,
  opening: Report,
  ofIncident: Report[],
  trouble: Trouble,
  trials: Trials,
): void {
  const { key, kind, since, endedAt, doubtfulFrom } = trouble;
  const until = Math.min(endedAt, earliestExpiry(truth, group, ofIncident));
  const isDuring = (at: number): boolean => at > opening.at && at < until;
  const statuses = truth.statuses.filter(({ at }) => isDuring(at));
  const green = statuses.find(({ openGroupIds }) => !openGroupIds.includes(group.id));
  const fixed = ofIncident.find(({ ending, decidedAt }) => ending === 'fixed' && isDuring(decidedAt));
  const at = Math.min(green?.at ?? NEVER, fixed?.decidedAt ?? NEVER);
  if (at === NEVER && statuses.length === 0) return;
  const waiver =
    at < NEVER &&
    firstThatApplies({
      'may-be-accepted': mayBeAccepted(truth, group, since, at),
      'may-not-keep-it-open': doubtfulFrom <= at,
    });
  if (waiver) trials.waive('never-falsely-green', waiver);
  else {
    const lie = at === green?.at ? `status hides the ${kind}` : `the ${kind} is called fixed`;
    trials.check('never-falsely-green', at === NEVER, () => `${lie}: ${key} of ${group.name} at ${clockTime(at)}`);
  }
}

/** An incident's age may count from the first call since the calm before it. */
function earliestExpiry({ settings }: Truth, group: Group, [first]: Report[]): number {
  const began = group.calmAt.findLast((at) => at < (first?.decidedAt ?? 0)) ?? first?.decidedAt ?? 0;
  return began + incidentDays(settings) * DAY - HOUR;
}

function checkEnded(truth: Truth, ofIncident: Report[], trials: Trials): void {
  if (truth.expiredAt === NEVER) return;
  const lastOpenedAt = Math.max(...ofIncident.flatMap(({ state, decidedAt }) => (state === 'open' ? decidedAt : [])));
  const closing = ofIncident.find(({ state, decidedAt }) => state === 'closed' && decidedAt >= lastOpenedAt);
  const group = truth.groups.find(({ id }) => id === ofIncident[0]?.groupId);
  const isListed = !!group && !!truth.statuses.at(-1)?.openGroupIds.includes(group.id);
  const fault = firstThatApplies({
    'fixed in silence': !!group && isMended(group) && (closing?.at ?? NEVER) > truth.fixesSeenAt,
    'never expires': !closing && isListed,
    'forgotten in silence': !closing,
    'untrue ending': !!group && !!closing && !isTrue(truth, group, ofIncident, closing),
  });
  trials.check(
    'ends-aloud',
    !fault,
    () => `${fault}: the incident that was last reported at ${clockTime(lastOpenedAt)}`,
  );
}

/** Every rule that the group ever lost is back, and it has none that a check could object to. */
function isMended(group: Group): boolean {
  const live = group.calls.at(-1)?.after ?? group.initial;
  return (
    group.calls.every(({ removed }) => removed.every((rule) => has(live, keyOf(rule)))) &&
    !live.some((rule) => hasOffended(group, rule))
  );
}

function isTrue(truth: Truth, group: Group, ofIncident: Report[], { ending, at }: Report): boolean {
  if (ending === 'deleted') return group.calls.some((call) => isDeletion(call) && call.at <= at);
  if (ending === 'accepted') {
    // An event that comes after the decision may show that the change was intended. A restore's alert waits for its reads.
    const { at: toldAt = at, decidedAt = at } = ofIncident[0] ?? {};
    const restore = decisions(group).findLast((each) => each.at <= toldAt && each.at > toldAt - HOUR);
    const openedAt = Math.min(decidedAt, restore?.at ?? NEVER);
    const cameLate = group.calls.some(
      (call) => !isOwn(call) && call.at < toldAt && call.knownAt > openedAt && call.handedAt <= at,
    );
    return cameLate || mayBeAccepted(truth, group, 0, at);
  }
  return ending !== 'expired' || at >= earliestExpiry(truth, group, ofIncident);
}
