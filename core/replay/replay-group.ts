import type { Alert } from '../alerts/alert.js';
import type { Context } from '../decide/context.js';
import { type Facts, Lookups } from '../decide/facts.js';
import { callEntry } from '../ledger/entries.js';
import type { Entry } from '../ledger/entry.js';
import { resolve } from '../ledger/resolve.js';
import type { Settings } from '../policy/settings.js';
import { SECOND } from '../time.js';
import { underSettings, withAlerts, withoutOwnWrites, wouldBeSent } from './alerts.js';
import { directionsOfEdited } from './edited-rules.js';
import { type Forecasts, forecastsOf } from './forecasts.js';
import type { History } from './histories.js';
import { type Outage, outagesIn } from './outages.js';
import { endOf, listingFitsLogs, type Past } from './past.js';
import { play } from './play.js';
import { type Doubt, rebuild } from './rebuild.js';
import { stepsOf } from './steps.js';

export interface ReplayedGroup {
  /** Its calls, and the alerts of its incidents as they really went on. */
  entries: Entry[];
  /** Those that would have been sent. */
  alerts: Alert[];
  outages: Outage[];
  doubts: Doubt[];
  /** Of a group that the listing has. */
  today?: Forecasts | 'no-ingress';
}

/** `setting` has the user's settings in `mode: restore`, and `watching` are the same with every group in `mode: alert`. */
export function replayGroup(
  history: History,
  past: Past,
  setting: Omit<Context, 'now'>,
  watching: Settings,
): ReplayedGroup {
  const { info, listed } = history;
  const { settings } = setting;
  const end = endOf(past);
  const calls = history.calls.map(({ call }) => call);
  const changes = changesOf(history, past, setting);
  const { known, doubts } =
    calls.length > 0 ? rebuild(history, stepsOf(changes), past, settings.probationSeconds) : { known: [], doubts: [] };

  const facts = factsOf(history, past);
  const played = known.map((stretch) => ({
    until: stretch.until,
    ...play(info, calls, stretch, { ...setting, settings: watching }, facts),
  }));
  const alerts = withoutOwnWrites(played.flatMap((each) => each.alerts)).map((alert) =>
    underSettings(alert, info, settings),
  );
  const toTheEnd = played.find(({ until }) => until > end);
  const unsettledSince = toTheEnd?.record.watch.settling?.since;
  // A change that had not settled when a doubt begins is part of it.
  const widened = doubts.map((doubt) => {
    const since = played.find(({ until }) => until === doubt.from)?.record.watch.settling?.since;
    return { ...doubt, from: Math.min(doubt.from, since ?? Infinity) };
  });
  const unreadLists = [...facts.lookups.asked.prefixLists].map((id) => ({
    from: known[0]?.from ?? past.since,
    until: end,
    why: `No input shows what ${id} holds. If that is the internet, it opens a sensitive port.`,
  }));

  const entries = withAlerts(changes, alerts);
  const context = { ...setting, now: Math.max(end, past.listedAt) + SECOND };
  return {
    entries,
    alerts: wouldBeSent(alerts),
    outages: outagesIn(entries, { end, unknownFrom: doubts.map(({ from }) => from) }),
    doubts: [
      ...widened,
      ...unreadLists,
      ...(unsettledSince ? [{ from: unsettledSince, until: end, why: 'It had not settled when the logs end.' }] : []),
    ],
    today: listed && forecastsOf(listed, calls, listingFitsLogs(past) ? toTheEnd : undefined, context, facts),
  };
}

function changesOf({ info, listed, calls }: History, past: Past, setting: Omit<Context, 'now'>): Entry[] {
  const stored = calls.map((call) => ({ ...callEntry(call, info.id, setting), groupName: info.name || undefined }));
  const followsCalls = listingFitsLogs(past) && calls.every(({ call }) => call.at <= past.listedAt);
  const rules = listed?.rules.filter(({ id }) => id || followsCalls) ?? [];
  return resolve(
    stored,
    undefined,
    directionsOfEdited(
      calls.map(({ call }) => call),
      rules,
    ),
  );
}

/** No pause and no breaker, since nothing was installed. What EC2 would have been asked is as it is today. */
function factsOf({ info }: History, { inUse, vpcs, prefixLists }: Past): Facts {
  const answered = {
    inUse: inUse?.has(info.id) ?? true,
    vpcRanges: vpcs.get(info.vpcId ?? '')?.ranges ?? [],
    prefixLists,
  };
  return { pauses: [], breaker: 'closed', firstSweepDone: true, lookups: new Lookups(answered) };
}
