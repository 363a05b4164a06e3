import { timeOf } from '../ledger/entry.js';
import type { Settings } from '../policy/settings.js';
import { DAY, isoTime } from '../time.js';
import type { WatchedCall } from '../trail/call.js';
import { alertsAmong } from './alerts.js';
import { type Coverage, protectionOf, unmatchedSettings } from './coverage.js';
import { type Emptier, emptiersIn } from './emptiers.js';
import { historiesOf } from './histories.js';
import { incidentsIn, type PastIncident } from './incidents.js';
import { gapBeforeListing, gapWarnings } from './listing-gap.js';
import { countMessages } from './messages.js';
import { secondsLost, secondsRestored } from './outages.js';
import { endOf, type PassedOver, type Past } from './past.js';
import type { Doubt } from './rebuild.js';
import { replayGroup } from './replay-group.js';
import { reportedFrom } from './reported.js';
import type { GroupStory } from './timeline.js';

/** A stretch of time of which the inputs do not say what the guardrail would have done. */
interface Unknown {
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
  /** With any of these, the totals are lower bounds. */
  unknown: Unknown[];
  /** How many groups the calls name, and how many of those have a stretch under `unknown`. */
  changedGroups: number;
  unknownGroups: number;
  /** From `since` on, and summed over the groups. Traffic that never came back counts until `until`. */
  lostSeconds: number;
  /** The part of it in which every rule that was gone would have been put back. */
  restoredSeconds: number;
  /** The messages that would have been sent. A storm's digest is one. */
  alerts: number;
  /** Absent for less than a day of logs. */
  alertsPerWeek?: number;
  emptiedBy: Emptier[];
  coverage: Coverage;
}

interface Listeners {
  /** Before each group. */
  onProgress?(position: number, total: number): void;
  /** With each group's past, for whoever draws it. */
  onStory?(story: GroupStory): void;
}

const UNREADABLE = 'Not every record of a call could be read, so the past of its group may be wrong.';

export function replay(past: Past, given: Settings, { onProgress, onStory }: Listeners = {}): Replay {
  // A trial's settings are replayed for what comes after the trial. An override that only alerts stays one.
  const settings: Settings = { ...given, mode: 'restore' };
  const overrides = given.overrides.map((override) => ({ ...override, mode: undefined }));
  const watching: Settings = { ...given, mode: 'alert', overrides };
  const setting = { account: past.account, region: past.region, ownRoles: { guard: '', control: '' }, settings };
  const since = past.reportedSince ?? past.since;
  const isReported = ({ call }: WatchedCall): boolean => call.at >= since;
  const { histories, strays } = historiesOf(past);
  const groups = histories.map((history, position) => {
    onProgress?.(position + 1, histories.length);
    const { entries, outages: all, ...replayed } = reportedFrom(since, replayGroup(history, past, setting, watching));
    const told = alertsAmong(entries);
    const [incidents, outages] = [incidentsIn(told, all), all.filter(({ isWanted }) => isWanted)];
    onStory?.({ entries, incidents, outages });
    const isChanged = history.calls.some(isReported) || replayed.doubts.length > 0;
    return { ...replayed, info: history.info, isChanged, told, incidents, outages };
  });

  const alerts = countMessages(oldestFirst(groups.flatMap((group) => group.alerts)), setting);
  const weeks = (endOf(past) - since) / (7 * DAY);
  const listed = groups.filter(({ today }) => today).map(({ info }) => info);
  const open = groups.flatMap(({ info, today }) => (typeof today === 'object' ? { group: info, ...today } : []));
  const ofAnyGroup = [
    ...strays.filter(isReported).map(({ call: { at, kind } }) => ({
      from: at,
      until: at,
      why: `A call to ${kind} names no group that the inputs show.`,
    })),
    ...gapBeforeListing(past),
    ...(past.passedOver.unreadable > 0 ? [{ from: since, until: endOf(past), why: UNREADABLE }] : []),
  ];
  return {
    account: past.account,
    region: past.region,
    since: isoTime(since),
    until: isoTime(endOf(past)),
    calls: past.calls.filter(isReported).length,
    passedOver: past.passedOver,
    warnings: [...past.warnings, ...gapWarnings(past)],
    incidents: oldestFirst(groups.flatMap((group) => group.incidents)),
    unknown: [
      ...ofAnyGroup.map((doubt) => ({ groupId: null, ...withTimes(doubt) })),
      ...groups.flatMap(({ info, doubts }) =>
        doubts.map((doubt) => ({ groupId: info.id, groupName: info.name || undefined, ...withTimes(doubt) })),
      ),
    ],
    changedGroups: groups.filter(({ isChanged }) => isChanged).length,
    unknownGroups: groups.filter(({ doubts }) => doubts.length > 0).length,
    lostSeconds: groups.reduce((sum, { outages }) => sum + secondsLost(outages, since), 0),
    restoredSeconds: groups.reduce((sum, { outages }) => sum + secondsRestored(outages, since), 0),
    alerts,
    alertsPerWeek: weeks >= 1 / 7 ? Math.round((10 * alerts) / weeks) / 10 : undefined,
    emptiedBy: emptiersIn(oldestFirst(groups.flatMap(({ told }) => told)), settings.trustedCallers),
    coverage: {
      groups: listed.length,
      noIngress: groups.flatMap(({ info: { id, name }, today }) => (today === 'no-ingress' ? { id, name } : [])),
      failedDeploy: protectionOf(open.map(({ group, failedDeploy }) => ({ group, forecast: failedDeploy }))),
      wipe: protectionOf(open.map(({ group, wipe }) => ({ group, forecast: wipe }))),
      unmatched: unmatchedSettings(
        given,
        listed,
        past.calls.map(({ call }) => call.caller),
        past.listedAt,
      ),
    },
  };
}

function oldestFirst<Item extends { time: string }>(items: Item[]): Item[] {
  return items.sort((a, b) => timeOf(a) - timeOf(b));
}

function withTimes({ from, until, why }: Doubt): Omit<Unknown, 'groupId'> {
  return { from: isoTime(from), until: isoTime(until), why };
}
