import type { Alert } from '../../alerts/alert.js';
import type { Held, OpenDigest, Sending } from '../../model/held.js';
import { SECOND } from '../../time.js';
import { blankAlert } from '../blank-alert.js';
import type { Context } from '../context.js';
import { resendAt } from '../resending.js';
import { endedDigests, leftOpen, withIncidentTold } from './open-digests.js';

// When the waiting alerts go out, and who sends them.

/** Long enough to gather one bad deploy's groups, and still within two minutes of the first. */
const GATHER = 90 * SECOND;
/** The guard's time-out, so that no sender is still at work when the next one starts. */
const SEND = 30 * SECOND;
/** As many as one invocation reads, and sends one by one, with time to spare. */
const MOST_AT_ONCE = { files: 600, alone: 50 };
const REMEMBERED = 100;

/** When there is next something to send. Undefined if nothing waits. */
export function sendingDueAt(held: Held, context: Context): number | undefined {
  if (held.sending) return held.sending.until;
  return endedDigests(held, context).length > 0 ? context.now : waitingDueAt(held);
}

/** Makes `holder` the sender, if something is due. After a failure the same alerts are tried again, ever less often. */
export function claimSending(held: Held, holder: string, context: Context): Held {
  const { now } = context;
  const hasCome = (time: number | undefined): boolean => time !== undefined && time <= now;
  if (!hasCome(sendingDueAt(held, context))) return held;
  const sending = held.sending ?? {
    incidentId: blankAlert(context, 'digest', 'held').incidentId,
    since: now,
    count: hasCome(waitingDueAt(held)) ? countToSend(held) : 0,
  };
  return { ...held, sending: { ...sending, holder, until: Math.max(now + SEND, resendAt(sending.since, now)) } };
}

/** The alerts that came during the sending wait for the next one. */
export function withoutSent(held: Held, sending: Sending, sent: readonly Alert[]): Held {
  if (held.sending?.incidentId !== sending.incidentId) return held;
  let after: Held = {
    ...held,
    waiting: held.waiting.slice(sending.count),
    sending: undefined,
    sent: [...(held.sent ?? []), ...held.waiting.slice(0, sending.count).flatMap(({ file }) => file ?? [])].slice(
      -REMEMBERED,
    ),
    digests: held.digests.filter((digest) => !sent.some(({ incidentId }) => incidentId === digest.incidentId)),
  };
  const opened = sent.flatMap(({ incidentId, state, digest }): OpenDigest[] =>
    digest && state === 'open'
      ? [{ incidentId, since: sending.since, open: leftOpen(digest.groups), ending: 'fixed' }]
      : [],
  );
  after.digests.push(...opened);
  const lastWords = new Map(held.waiting.slice(0, sending.count).map((told) => [told.incidentId, told]));
  for (const told of lastWords.values()) after = withIncidentTold(after, told, sending.since);
  return after;
}

function countToSend({ waiting }: Held): number {
  const tooMany = waiting.filter(({ lane }) => lane === 'alone')[MOST_AT_ONCE.alone];
  return Math.min(tooMany ? waiting.indexOf(tooMany) : waiting.length, MOST_AT_ONCE.files);
}

function waitingDueAt({ waiting, catchUp }: Held): number | undefined {
  const times = waiting.map(({ lane, since }) => (lane === 'sweep' && catchUp ? catchUp.until : since + GATHER));
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
}
