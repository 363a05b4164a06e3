import type { ChannelState, Delivery } from '../model/channel-state.js';
import { backoffUntil, DAY, HOUR, MINUTE, SECOND } from '../time.js';

// Who sends what waits for a destination, and what follows a failure.

/** A message that will be later than this raises the alarm. */
const LATE = 5 * MINUTE;
/** A key that breaks on Friday is mended on Monday. */
const TRIED_FOR = 4 * DAY;
const LONGEST_PAUSE = HOUR;

/** What came of one request. */
export interface Answer {
  /**
   * `rejected`: the channel finds fault with this message. `refused`: it takes none until someone mends the secret or
   * the channel. `failed`: it is busy or down.
   */
  result: 'taken' | 'rejected' | 'refused' | 'failed';
  /** The channel's own answer, or why there is none. It never holds a secret. */
  said: string;
  /** With `rejected`: the keys of the parcels that it finds fault with, if it took the others. */
  only?: string[];
  /** The pause that the channel asked for. */
  retryAfter?: number;
}

/** Makes `holder` the sender until its invocation ends, if anything waits and nobody else may send. */
export function claim(state: ChannelState, holder: string, until: number, now: number): ChannelState {
  if (state.waiting.length === 0 || (state.blockedUntil ?? 0) > now) return state;
  return { ...state, holder, blockedUntil: until, dueAt: until };
}

/** The oldest first, but for what the channel has rejected before. That is tried last, once in each turn of a sender. */
export function nextDeliveries({ waiting }: ChannelState, tried: readonly Delivery[], most: number): Delivery[] {
  const isTried = isAmong(tried);
  const untried = waiting.filter((each) => !isTried(each));
  const fresh = untried.filter(({ rejected }) => !rejected);
  return (fresh.length > 0 ? fresh : untried).slice(0, most);
}

export function withoutTaken(state: ChannelState, taken: readonly Delivery[]): ChannelState {
  const isTaken = isAmong(taken);
  return { ...state, waiting: state.waiting.filter((each) => !isTaken(each)) };
}

/** How a sender's turn ended. */
export interface Turn {
  rejected: Delivery[];
  /** The last answer that was not `taken`. */
  failure?: Answer;
}

/** The deliveries that a person must hear of now. */
export function overdue(state: ChannelState, { rejected, failure }: Turn, now: number): Delivery[] {
  if (!failure) return [];
  const isRejected = isAmong(rejected);
  const retryAt = retryAtOf(state, failure, now);
  const isOverdue = (each: Delivery): boolean =>
    isRejected(each) || failure.result === 'refused' || (failure.result === 'failed' && retryAt > each.since + LATE);
  return state.waiting.filter((each) => !each.setAside && isOverdue(each));
}

/** Ends a sender's turn. `setAside` has the ids of the messages that it has copied to the dead letters. */
export function endTurn(state: ChannelState, turn: Turn, setAside: readonly string[], now: number): ChannelState {
  const { failure } = turn;
  const isRejected = isAmong(turn.rejected);
  const waiting = state.waiting
    .map((each) => ({
      ...each,
      rejected: each.rejected || isRejected(each) || undefined,
      setAside: each.setAside || setAside.includes(each.messageId) || undefined,
    }))
    .filter((each) => !each.setAside || now < each.since + TRIED_FOR);
  const idle = { ...state, waiting, holder: undefined, blockedUntil: undefined, dueAt: undefined, failing: undefined };
  if (waiting.length === 0) return idle;
  if (!failure) return { ...idle, dueAt: now };
  const mayGoOn = failure.result === 'rejected' && waiting.some(({ rejected }) => !rejected);
  const dueAt = mayGoOn ? now : retryAtOf(state, failure, now);
  return {
    ...idle,
    dueAt,
    // A new message is tried at once, unless the channel has asked for a pause.
    blockedUntil: failure.retryAfter === undefined ? undefined : dueAt,
    failing: { since: state.failing?.since ?? now, why: failure.said },
  };
}

/** Waits double up to half a minute. After an hour's outage they are two minutes long, and in the end a quarter of an hour. */
function retryAtOf({ failing, waiting }: ChannelState, { result, retryAfter }: Answer, now: number): number {
  if (retryAfter !== undefined) return now + Math.min(Math.max(retryAfter, SECOND), LONGEST_PAUSE);
  // A message that has been rejected for days says nothing about how long the channel has been down.
  const heldUp = result === 'rejected' ? undefined : waiting.find(({ rejected }) => !rejected);
  const since = Math.max(failing?.since ?? now, heldUp?.since ?? 0);
  return backoffUntil(since, now, Math.min(Math.max(Math.round((now - since) / 30), 30 * SECOND), 15 * MINUTE));
}

function isAmong(deliveries: readonly Delivery[]): (delivery: Delivery) => boolean {
  const idOf = ({ messageId, key, state }: Delivery): string => `${messageId} ${key} ${state}`;
  const ids = new Set(deliveries.map(idOf));
  return (delivery) => ids.has(idOf(delivery));
}
