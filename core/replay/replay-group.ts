import { type Facts, Lookups } from '../decide/facts.js';
import { callEntry } from '../ledger/entries.js';
import type { Entry } from '../ledger/entry.js';
import { resolve } from '../ledger/resolve.js';
import type { Settings } from '../policy/settings.js';
import { byKey } from '../rules/diff.js';
import { SECOND } from '../time.js';
import type { Call } from '../trail/call.js';
import { underSettings, withAlerts } from './alerts.js';
import { type Forecasts, forecastsOf } from './forecasts.js';
import type { History } from './histories.js';
import { type Outage, outagesIn } from './outages.js';
import type { Past } from './past.js';
import { play } from './play.js';
import { type Doubt, endOf, type Known, listingFitsLogs, rebuild } from './rebuild.js';
import { move, stepsOf } from './steps.js';

export interface ReplayedGroup {
  /** Its calls, and the alerts that they would have caused. */
  entries: Entry[];
  outages: Outage[];
  doubts: Doubt[];
  /** Of a group that the listing has. */
  today?: Forecasts;
}

/** `settings` are the user's in `mode: restore`, and `watching` the same with every group in `mode: alert`. */
export function replayGroup(history: History, past: Past, settings: Settings, watching: Settings): ReplayedGroup {
  const { info, listed } = history;
  const { account, region } = past;
  const setting = { account, region, ownRoles: { guard: '', control: '' } };
  const calls = history.calls.map(({ call }) => call);
  const stored = history.calls.map((call) => ({
    ...callEntry(call, info.id, setting),
    groupName: info.name || undefined,
  }));
  const entries = resolve(stored);
  const rebuilt = calls.length > 0 ? rebuild(history, stepsOf(entries), past) : { doubts: [] };
  const { known, doubts } = fromQuietTime(rebuilt, calls, settings);

  const facts = factsOf(history, past);
  const played = known && play(info, calls, known, { ...setting, settings: watching }, facts);
  const alerts = played?.alerts.map((alert) => underSettings(alert, info, settings)) ?? [];
  const reachesEnd = known !== undefined && known.until > endOf(past);
  const unsettledSince = reachesEnd ? played?.record.watch.settling?.since : undefined;
  const untilTheEnd = (from: number, why: string): Doubt => ({ from, until: endOf(past), why });
  const unreadLists = [...facts.lookups.asked.prefixLists].map((id) =>
    untilTheEnd(
      known?.from ?? past.since,
      `No input shows what ${id} holds. If that is the internet, it opens a sensitive port.`,
    ),
  );

  const context = { ...setting, settings, now: Math.max(endOf(past), past.listedAt) + SECOND };
  const ledger = withAlerts(entries, alerts);
  return {
    entries: ledger,
    outages: outagesIn(ledger, { end: endOf(past), unknownFrom: doubts.map(({ from }) => from) }),
    doubts: [
      ...doubts,
      ...unreadLists,
      ...(unsettledSince ? [untilTheEnd(unsettledSince, 'It had not settled when the logs end.')] : []),
    ],
    today:
      listed && forecastsOf(listed, calls, reachesEnd && listingFitsLogs(past) ? played : undefined, context, facts),
  };
}

/** After a doubt, the calls that follow soon may belong to the change that is not known. So judging starts after them. */
function fromQuietTime(
  { known, doubts }: { known?: Known; doubts: Doubt[] },
  calls: readonly Call[],
  { probationSeconds }: Settings,
): { known?: Known; doubts: Doubt[] } {
  const before = doubts.find(({ from, until }) => until === known?.from && from < until);
  if (!known || !before) return { known, doubts };
  let from = known.from;
  for (const { at } of calls) if (at >= from && at < from + probationSeconds * SECOND) from = at + SECOND;
  const rules = byKey(known.rules);
  for (const step of known.steps.filter(({ at }) => at < from)) move(rules, step, 1);
  return {
    known:
      from < known.until
        ? { ...known, from, rules: [...rules.values()], steps: known.steps.filter(({ at }) => at >= from) }
        : undefined,
    doubts: doubts.map((doubt) => (doubt === before ? { ...doubt, until: from } : doubt)),
  };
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
