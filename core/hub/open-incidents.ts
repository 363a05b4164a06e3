import type { Alert, GroupSummary } from '../alerts/alert.js';
import { shortened } from '../alerts/plain-text.js';
import { isRecap } from '../alerts/standing.js';
import { DAY, MINUTE } from '../time.js';
import type { InstallRecord, Told } from './install-record.js';
import type { Heartbeat, OpenIncident } from './messages.js';

// What is open in an install: what its last heartbeat listed, corrected by the alerts since. They come in any order.

/** An alert is dated before its incident is stored, so a status that is read a little later may still lack it. */
const OVERLAP = 5 * MINUTE;
/** An install repeats each day that it is blind, so after this long that is over, even if its end got lost. */
const UNREPEATED = 3 * DAY;
const MOST_TOLD = 200;
const TEXT_LENGTH = 255;

export function openIn({ heartbeat, told }: InstallRecord): OpenIncident[] {
  const listedAt = Date.parse(heartbeat?.time ?? '');
  const open = new Map((heartbeat?.condition?.open ?? []).map((each) => [each.incidentId, each]));
  for (const { at, state, ...incident } of told) {
    if (state === 'open') open.set(incident.incidentId, incident);
    // Where an end and a later heartbeat disagree, the incident has opened again.
    else if (!(at < listedAt)) open.delete(incident.incidentId);
  }
  return [...open.values()];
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
  const after = kept([...told.values()], record.heartbeat);
  return JSON.stringify(after) === JSON.stringify(record.told) ? record : { ...record, told: after };
}

export function withHeartbeat(record: InstallRecord, heartbeat: Heartbeat): InstallRecord {
  if (record.heartbeat && Date.parse(record.heartbeat.time) >= Date.parse(heartbeat.time)) return record;
  if (heartbeat.condition) return { ...record, heartbeat, told: kept(record.told, heartbeat) };
  // A heartbeat that cannot say what is open ends nothing.
  const at = Date.parse(record.heartbeat?.time ?? heartbeat.time);
  const unsaid = openIn(record).filter(({ incidentId }) => !record.told.some((each) => each.incidentId === incidentId));
  const told = [...record.told, ...unsaid.map((each): Told => ({ ...each, at, state: 'open' }))];
  return { ...record, heartbeat, told: kept(told, heartbeat) };
}

/** A heartbeat lists only the incidents of groups. What is open is the last to give way. */
function kept(told: readonly Told[], heartbeat: Heartbeat | undefined): Told[] {
  const settledBefore = heartbeat?.condition ? Date.parse(heartbeat.time) - OVERLAP : -Infinity;
  const isUnsettled = ({ at, groupId, incidentId }: Told): boolean =>
    incidentId.startsWith('alarm-') || at >= settledBefore - (groupId ? 0 : UNREPEATED);
  return told
    .filter(isUnsettled)
    .sort((a, b) => Number(a.state === 'closed') - Number(b.state === 'closed') || b.at - a.at)
    .slice(0, MOST_TOLD);
}

function wordOf(each: Alert | GroupSummary, whole: Alert): Told[] {
  const { incidentId, state, severity, groupId, groupName, findings, notes: [note] = [] } = each;
  if (!incidentId || !state || !severity) return [];
  const checks = [...new Set(findings.map(({ check }) => check))];
  return [
    {
      incidentId,
      groupId,
      groupName: groupName && shortened(groupName, TEXT_LENGTH),
      severity,
      checks,
      note: checks.length === 0 && note ? shortened(note, TEXT_LENGTH) : undefined,
      at: Date.parse(each.time ?? whole.time),
      state,
    },
  ];
}
