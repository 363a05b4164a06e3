import type { Settings } from '../policy/settings.js';
import { hash } from '../rules/fingerprint.js';
import { HOUR, MINUTE } from '../time.js';
import type { InstallRecord, Trouble, WatchState } from './install-record.js';
import { withLostAlerts } from './lost-alerts.js';
import type { Heartbeat } from './messages.js';
import { withHeartbeat } from './open-incidents.js';
import { type HubContext, leftBehind, reportsAgain, troubleAlert } from './trouble.js';

// When an install counts as silent or missing.

/** StackSets deploy to a few accounts at a time. */
const TO_INSTALL = 2 * HOUR;

/** Three sweeps. Half an hour at least, since a large account's sweep can take many minutes. */
export function longestSilence({ sweepMinutes }: Settings): number {
  return Math.max(3 * sweepMinutes, 30) * MINUTE;
}

/** Silence is counted from `hearingSince` at the earliest. */
export function troubleOf(
  { heartbeat, since }: InstallRecord,
  { settings, now }: Pick<HubContext, 'settings' | 'now'>,
  hearingSince = 0,
): Trouble['kind'] | undefined {
  const quietFor = now - Math.max(heartbeat ? Date.parse(heartbeat.time) : since, hearingSince);
  if (heartbeat) return quietFor > longestSilence(settings) ? 'silent' : undefined;
  return quietFor > Math.max(TO_INSTALL, longestSilence(settings)) ? 'missing' : undefined;
}

/** After a gap of the hub's own, the members' heartbeats are still in its queue. */
export function beginWatch(state: WatchState, { settings, now }: HubContext): WatchState {
  const hadGap = state.startedAt === undefined || now - state.startedAt > longestSilence(settings) / 2;
  return { ...state, startedAt: now, hearingSince: hadGap ? now : state.hearingSince };
}

/** Gives `record` back if there is nothing to say. */
export function watched(
  record: InstallRecord,
  { isExpected, hearingSince }: { isExpected: boolean; hearingSince?: number },
  context: HubContext,
): InstallRecord {
  if (record.isRemoved) return record;
  const kind = troubleOf(record, context, hearingSince);
  if (!isExpected && (kind || !record.heartbeat)) {
    const open = record.told.filter(({ state }) => state === 'open');
    const ends = [...open, ...(record.trouble ? [record.trouble] : [])];
    const outbox = [...record.outbox, ...ends.map((each) => leftBehind(each, record, context))];
    return { ...record, isRemoved: true, trouble: undefined, outbox };
  }
  if (!kind || record.trouble) return record;
  const trouble = { kind, incidentId: `hub-${hash(`${record.account} ${record.region} ${context.now}`)}` };
  return { ...record, trouble, outbox: [...record.outbox, troubleAlert(trouble, record, context)] };
}

/** A heartbeat that is itself too old ends no silence. */
export function heard(record: InstallRecord, heartbeat: Heartbeat, context: HubContext): InstallRecord {
  const noted = withHeartbeat(record, heartbeat);
  const after = noted.condition === record.condition ? noted : withLostAlerts(noted, context);
  if (after === record || troubleOf(after, context)) return after;
  const ends = after.trouble ? [reportsAgain(after.trouble, after, context)] : [];
  return { ...after, trouble: undefined, isRemoved: undefined, outbox: [...after.outbox, ...ends] };
}
