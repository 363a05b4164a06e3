import { timeOf } from '../ledger/entry.js';
import type { Settings } from '../policy/settings.js';
import { DAY, HOUR, isoTime } from '../time.js';
import { alertsAmong } from './alerts.js';
import { type Coverage, protectionOf, unmatchedSettings } from './coverage.js';
import { type Emptier, emptiersIn } from './emptiers.js';
import { historiesOf } from './histories.js';
import { incidentsIn, type PastIncident } from './incidents.js';
import { secondsLost, secondsRestored } from './outages.js';
import type { PassedOver, Past } from './past.js';
import { type Doubt, endOf, listingFitsLogs } from './rebuild.js';
import { replayGroup } from './replay-group.js';
import type { GroupStory } from './timeline.js';

/** A stretch of time of which the inputs do not say what the guardrail would have done. */
export interface Unknown {
  /** Null where it may concern any group. */
  groupId: string | null;
  groupName?: string;
  from: string;
  until: string;
  why: string;
}

/** What the guardrail would have done. Times are ISO 8601. */
export interface Replay {
  account: string;
  region: string;
  since: string;
  until: string;
  /** The watched calls, failed ones too. */
  calls: number;
  passedOver: PassedOver;
  warnings: string[];
  /** Oldest first. */
  incidents: PastIncident[];
  unknown: Unknown[];
  /** Summed over the groups. Traffic that never came back counts until `until`. */
  lostSeconds: number;
  /** The part of it in which every rule that was gone would have been put back. */
  restoredSeconds: number;
  alerts: number;
  /** Absent for less than a day of logs. */
  alertsPerWeek?: number;
  emptiedBy: Emptier[];
  coverage: Coverage;
}

/** `onStory` is given each group's past, for whoever draws it. */
export function replay(past: Past, given: Settings, onStory?: (story: GroupStory) => void): Replay {
  // A trial's settings are replayed for what comes after the trial. An override that only alerts stays one.
  const settings: Settings = { ...given, mode: 'restore' };
  const overrides = given.overrides.map((override) => ({ ...override, mode: undefined }));
  const watching: Settings = { ...given, mode: 'alert', overrides };
  const { histories, strays } = historiesOf(past);
  const groups = histories.map((history) => {
    const { entries, outages: all, ...replayed } = replayGroup(history, past, settings, watching);
    const told = alertsAmong(entries);
    const [incidents, outages] = [incidentsIn(told, all), all.filter(({ isWanted }) => isWanted)];
    onStory?.({ entries, incidents, outages });
    return { info: history.info, told, incidents, outages, ...replayed };
  });

  const incidents = groups.flatMap((group) => group.incidents).sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const alerts = incidents.reduce((sum, incident) => sum + incident.alerts, 0);
  const weeks = (endOf(past) - past.since) / (7 * DAY);
  const listed = groups.flatMap(({ info, today }) => (today ? { group: info, ...today } : []));
  const ofAnyGroup = [
    ...strays.map(({ call: { at, kind } }) => ({
      from: at,
      until: at,
      why: `A call to ${kind} names no group that the inputs show.`,
    })),
    ...gapBeforeListing(past),
  ];
  return {
    account: past.account,
    region: past.region,
    since: isoTime(past.since),
    until: isoTime(endOf(past)),
    calls: past.calls.length,
    passedOver: past.passedOver,
    warnings: [...past.warnings, ...gapWarnings(past)],
    incidents,
    unknown: [
      ...ofAnyGroup.map((doubt) => ({ groupId: null, ...withTimes(doubt) })),
      ...groups.flatMap(({ info, doubts }) =>
        doubts.map((doubt) => ({ groupId: info.id, groupName: info.name || undefined, ...withTimes(doubt) })),
      ),
    ],
    lostSeconds: groups.reduce((sum, { outages }) => sum + secondsLost(outages), 0),
    restoredSeconds: groups.reduce((sum, { outages }) => sum + secondsRestored(outages), 0),
    alerts,
    alertsPerWeek: weeks >= 1 / 7 ? Math.round((10 * alerts) / weeks) / 10 : undefined,
    emptiedBy: emptiersIn(
      groups.flatMap(({ told }) => told).sort((a, b) => timeOf(a) - timeOf(b)),
      settings.trustedCallers,
    ),
    coverage: {
      groups: listed.length,
      failedDeploy: protectionOf(listed.map(({ group, failedDeploy }) => ({ group, forecast: failedDeploy }))),
      wipe: protectionOf(listed.map(({ group, wipe }) => ({ group, forecast: wipe }))),
      unmatched: unmatchedSettings(
        given,
        listed.map(({ group }) => group),
        past.calls.map(({ call }) => call.caller),
        past.listedAt,
      ),
    },
  };
}

function gapBeforeListing(past: Past): Doubt[] {
  const { since, until, listedAt } = past;
  if (listingFitsLogs(past)) return [];
  const between = listedAt > until ? { from: until, until: listedAt } : { from: listedAt, until: since };
  return [{ ...between, why: 'No log covers the time between the logs and the listing.' }];
}

function gapWarnings(past: Past): string[] {
  const times = `The logs cover ${isoTime(past.since)} to ${isoTime(past.until)}, and the listing is from ${isoTime(past.listedAt)}.`;
  if (!listingFitsLogs(past)) {
    return [
      `${times} Groups may have changed in between, so only those that were created within the logs are replayed. Fetch both again, or give the listing's true time with --listed-at.`,
    ];
  }
  const isClose = past.listedAt <= past.until + HOUR && past.listedAt >= past.since - HOUR;
  return isClose ? [] : [`${times} A change in between is noticed only where it contradicts a call.`];
}

function withTimes({ from, until, why }: Doubt): Omit<Unknown, 'groupId'> {
  return { from: isoTime(from), until: isoTime(until), why };
}
