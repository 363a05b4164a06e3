import type { Alert, GroupSummary } from '../alerts/alert.js';
import { shortened } from '../alerts/plain-text.js';
import { isRecap } from '../alerts/standing.js';
import { MINUTE } from '../time.js';
import type { InstallRecord, Told } from './install-record.js';
import type { Heartbeat, OpenIncident } from './messages.js';

// What is open in an install: what its last heartbeat listed, corrected by the alerts since. They come in any order.

/** An alert is dated before its incident is stored, so a status that is read a little later may still lack it. */
const OVERLAP = 5 * MINUTE;
export const MOST_TOLD = 200;
const TEXT_LENGTH = 255;

export function openIn({ condition, told }: InstallRecord): OpenIncident[] {
  const open = new Map((condition?.open ?? []).map((each) => [each.incidentId, each]));
  for (const word of told) {
    const { at, state, ...incident } = word;
    if (state === 'open' && !isOver(word, condition)) open.set(word.incidentId, incident);
    // Where an end and a later heartbeat disagree, the incident has opened again.
    if (state === 'closed' && !(at < Date.parse(condition?.time ?? ''))) open.delete(word.incidentId);
  }
  return [...open.values()];
}

/** Whether a later heartbeat shows that it has ended. None knows of alarms. */
export function isOver({ at, incidentId, groupId }: Told, condition: InstallRecord['condition']): boolean {
  if (!condition || at >= Date.parse(condition.time) - OVERLAP || incidentId.startsWith('alarm-')) return false;
  const { open, openNotShown, unreadable, logging } = condition;
  if (unreadable > 0) return false;
  return groupId ? openNotShown === 0 && !open.some((each) => each.incidentId === incidentId) : logging === true;
}

/** Gives `record` back if the alert changes nothing. */
export function withAlert(record: InstallRecord, alert: Alert): InstallRecord {
  if (alert.test || isRecap(alert)) return record;
  const told = new Map(record.told.map((each) => [each.incidentId, each]));
  for (const word of (alert.digest?.groups ?? [alert]).flatMap((each) => wordOf(each, alert))) {
    const before = told.get(word.incidentId);
    if (!before || before.at < word.at || (before.at === word.at && word.state === 'closed'))
      told.set(word.incidentId, word);
  }
  // What is open is the last to give way.
  const kept = [...told.values()]
    .sort((a, b) => Number(a.state === 'closed') - Number(b.state === 'closed') || b.at - a.at)
    .slice(0, MOST_TOLD);
  return JSON.stringify(kept) === JSON.stringify(record.told) ? record : { ...record, told: kept };
}

/**
 * A later alert of its incident has said the opposite, and a digest goes by the order of arrival. What the guardrail
 * changed is told all the same.
 */
export function isOvertaken({ incidentId, state, time, changes }: Alert, { told }: InstallRecord): boolean {
  const later = told.find((each) => each.incidentId === incidentId && each.at > Date.parse(time));
  return later !== undefined && later.state !== state && !changes;
}

/** Gives `record` back if it knows better. A heartbeat that cannot say what is open ends nothing. */
export function withHeartbeat(record: InstallRecord, { time, version, condition: given }: Heartbeat): InstallRecord {
  const isNewer = (known: { time: string } | undefined): boolean => !known || Date.parse(known.time) < Date.parse(time);
  const heartbeat = isNewer(record.heartbeat) ? { time, version } : record.heartbeat;
  const condition = given && isNewer(record.condition) ? { ...given, time } : record.condition;
  return heartbeat === record.heartbeat && condition === record.condition
    ? record
    : { ...record, heartbeat, condition };
}

function wordOf(each: Alert | GroupSummary, whole: Alert): Told[] {
  const { incidentId, state, severity, groupId, groupName, findings, notes: [note] = [] } = each;
  if (!incidentId || !state || !severity) return [];
  const checks = [...new Set(findings.map(({ check }) => check))];
  const about = state === 'open' && {
    groupName: groupName && shortened(groupName, TEXT_LENGTH),
    note: checks.length === 0 && note ? shortened(note, TEXT_LENGTH) : undefined,
  };
  return [{ incidentId, groupId, severity, checks, ...about, at: Date.parse(each.time ?? whole.time), state }];
}
