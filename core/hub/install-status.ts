import { counted } from '../counted.js';
import type { Context } from '../decide/context.js';
import { MINUTE } from '../time.js';
import type { InstallRecord } from './install-record.js';
import type { Condition, Member, OpenIncident } from './messages.js';
import { openIn } from './open-incidents.js';
import { troubleOf } from './silence.js';

/** The worst first. Only `ok` says that all is well. */
export const INSTALL_STATES = ['silent', 'open', 'blind', 'late', 'missing', 'expected', 'ok'] as const;

/** By how much one sweep may outlast the one before it. */
const LONG_SWEEP = 5 * MINUTE;

export interface InstallStatus
  extends Member,
    Partial<Pick<Condition, 'mode' | 'settingsVersion' | 'pauses' | 'quarantines'>> {
  state: (typeof INSTALL_STATES)[number];
  lastHeartbeat: string | null;
  version?: string;
  open: OpenIncident[];
  /** Further open incidents, which the install's own status lists. */
  openNotShown: number;
  /** Why it may not notice an outage, each as a sentence. */
  problems: string[];
}

export function installStatus(record: InstallRecord, context: Pick<Context, 'settings' | 'now'>): InstallStatus {
  const { account, region, heartbeat, condition } = record;
  const { mode, settingsVersion, pauses, quarantines, openNotShown = 0 } = condition ?? {};
  const open = openIn(record);
  const problems = heartbeat ? problemsOf(condition?.time === heartbeat.time ? condition : undefined) : [];
  const isLate = context.now - Date.parse(heartbeat?.time ?? '') > context.settings.sweepMinutes * MINUTE + LONG_SWEEP;
  const quiet = !heartbeat ? 'expected' : problems.length > 0 ? 'blind' : isLate ? 'late' : 'ok';
  return {
    account,
    region,
    state: troubleOf(record, context) ?? (open.length + openNotShown > 0 ? 'open' : quiet),
    lastHeartbeat: heartbeat?.time ?? null,
    version: heartbeat?.version,
    ...{ mode, settingsVersion, pauses, quarantines, open, openNotShown, problems },
  };
}

function problemsOf(condition: Condition | undefined): string[] {
  if (!condition) return ['It could not read its own status.'];
  const { logging, isHeard, unreadable } = condition;
  return [
    ...(logging === false ? ['No trail is logging there.'] : []),
    ...(isHeard ? [] : ["Its topic has lost the forward function's subscription, so its alerts do not reach the hub."]),
    ...(unreadable > 0 ? [`It cannot read ${counted(unreadable, 'stored object')}.`] : []),
  ];
}
