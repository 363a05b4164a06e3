import type { Alert } from '../../alerts/alert.js';
import { isOfHub } from '../../alerts/commands.js';
import { isRecap } from '../../alerts/standing.js';
import { type Held, LANES, type Lane, type Waiting } from '../../model/held.js';
import type { HoldId } from '../../policy/hold-reasons.js';
import { policyFor } from '../../policy/policy.js';
import { MINUTE } from '../../time.js';
import type { Context } from '../context.js';
import { withIncidentTold } from './open-digests.js';

// Does an alert go out now, or wait?

/** The breaker, and the holds that keep out single rules and leave the rest to be restored. */
const BESIDE_THE_BREAKER: readonly HoldId[] = [
  'breaker',
  'sensitive-rule',
  'too-late',
  'unvouched',
  'superseded',
  'earlier-change',
];

/**
 * Alerts about a group, and in a hub those about one member: one fault can strike every install. A member's digest of
 * incidents goes whole, since routes and pages go by its entries.
 */
export function mayWait(alert: Alert): boolean {
  if (!alert.viaHub) return alert.groupId !== null;
  return !isOfHub(alert) && (!alert.digest || isRecap(alert));
}

/** Counts the alert, and puts it among the waiting ones if it is to wait. Gives `held` back if there is nothing to store. */
export function admit(held: Held, alert: Alert, file: string, context: Context): Held {
  const { now, settings } = context;
  const ahead = waitingAhead(held, alert);
  if (ahead.at(-1)?.file === file || held.sent?.includes(file)) return held;

  const recent = held.recent.filter(({ at }) => at > now - MINUTE);
  const limit = settings.maxAlertsPerMinute;
  const counted = recent.find((each) => each.file === file);
  const isStorm = limit > 0 && (counted?.waited ?? recent.length >= limit);
  const lane = behind(ahead, laneOf(held, alert, isStorm, context));
  // Alerts that wait count too, so a storm that goes on is not interrupted by single alerts every minute.
  const after =
    limit > 0 && !counted ? { ...held, recent: [...recent, { file, at: now, waited: !!lane }].slice(-limit) } : held;

  if (!lane) return withIncidentTold(after, alert, now);
  const { viaHub, account, region, groupId, incidentId, state, severity, ending } = alert;
  const member = viaHub ? { account, region } : undefined;
  const waiting = { lane, since: now, member, groupId: groupId ?? '', incidentId, state, severity, ending, file };
  return { ...after, waiting: [...held.waiting, waiting] };
}

/** The alerts that this one must not overtake. */
export function waitingAhead({ waiting }: Held, { incidentId, operator }: Alert): Waiting[] {
  const ofIncident = (id: string | undefined): Waiting[] => waiting.filter((each) => each.incidentId === id);
  return [...ofIncident(operator?.incidentId), ...ofIncident(incidentId)];
}

function laneOf({ catchUp }: Held, alert: Alert, isStorm: boolean, context: Context): Lane | undefined {
  const isFinding = alert.outcome === 'alerted' || alert.outcome === 'resolved';
  if (isFinding && catchUp && context.now < catchUp.until) return 'sweep';
  if (onlyBreakerHeld(alert, context)) return 'breaker';
  return isStorm ? 'storm' : undefined;
}

function behind(ahead: readonly Waiting[], own: Lane | undefined): Lane | undefined {
  if (ahead.length === 0) return own;
  const lanes = [own ?? 'alone', ...ahead.map(({ lane }) => lane)];
  return LANES.findLast((lane) => lanes.includes(lane));
}

function onlyBreakerHeld(alert: Alert, { settings, now }: Context): boolean {
  const { outcome, holds, findings, groupId: id, groupName: name = '', vpcId, groupTags: tags = {} } = alert;
  // A member has folded what its breaker held.
  if (outcome !== 'alerted' || !holds.includes('breaker') || !id || alert.viaHub) return false;
  const { checks } = policyFor(settings, { id, name, vpcId, tags }, now);
  return (
    holds.every((hold) => BESIDE_THE_BREAKER.includes(hold)) &&
    findings.some(({ check }) => checks[check].action === 'restore')
  );
}
