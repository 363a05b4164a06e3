import type { Alert } from '../alerts/alert.js';
import type { Context } from '../decide/context.js';
import { admit, mayWait } from '../decide/folding/admit.js';
import { digestsOf, entryFor } from '../decide/folding/digests.js';
import { digestEnding, endedDigests } from '../decide/folding/open-digests.js';
import { claimSending, sendingDueAt, withoutSent } from '../decide/folding/sending.js';
import { type Held, LANES, type Sending } from '../model/held.js';

/** How many messages carry these alerts of all groups, once the guard has folded storms into digests. Oldest first. */
export function countMessages(alerts: readonly Alert[], setting: Omit<Context, 'now'>): number {
  let held: Held = { recent: [], waiting: [], digests: [] };
  let [count, now] = [0, 0];
  const sendWhatIsDue = (until: number): void => {
    for (;;) {
      const dueAt = sendingDueAt(held, { ...setting, now });
      if (dueAt === undefined || dueAt > until) return;
      now = Math.max(now, dueAt);
      const context = { ...setting, now };
      const claimed = claimSending(held, 'replay', context);
      if (!claimed.sending) return;
      const sent = messagesOf(claimed, claimed.sending, alerts, context);
      count += sent.length;
      held = withoutSent(claimed, claimed.sending, sent);
    }
  };
  for (const [position, alert] of alerts.entries()) {
    if (!mayWait(alert)) continue;
    sendWhatIsDue(Date.parse(alert.time));
    now = Date.parse(alert.time);
    const waited = held.waiting.length;
    held = admit(held, alert, String(position), { ...setting, now });
    if (held.waiting.length === waited) count++;
  }
  sendWhatIsDue(Infinity);
  return count;
}

/** A waiting alert's `file` is its position among `alerts`. */
function messagesOf(held: Held, sending: Sending, alerts: readonly Alert[], context: Context): Alert[] {
  const folded = LANES.flatMap((lane) => {
    const waiting = held.waiting.slice(0, sending.count).filter((each) => each.lane === lane);
    if (lane === 'alone') return waiting.flatMap(({ file }) => alerts[Number(file)] ?? []);
    const entries = waiting.map((each) => entryFor(each, alerts[Number(each.file)], waiting.length, context.settings));
    return digestsOf(lane, entries, { sending, catchUp: held.catchUp }, context);
  });
  return [...endedDigests(held, context).map((digest) => digestEnding(digest, context)), ...folded];
}
