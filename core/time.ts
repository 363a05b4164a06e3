/** Inside the functions every time and duration is in milliseconds. Users see ISO 8601. */
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoTime(at: number): string {
  return new Date(at).toISOString();
}

/** CloudTrail's times have whole seconds, so ours are rounded down before the two are compared. */
export function wholeSecond(at: number): number {
  return at - (at % SECOND);
}

/** When to try again. Each wait is as long as all before it, from one second up to `longest`. */
export function backoffUntil(waitingSince: number, now: number, longest: number): number {
  return now + Math.min(Math.max(now - waitingSince, SECOND), longest);
}

/** A queue's delay, in whole seconds, after which `dueAt` has come. */
export function secondsUntil(dueAt: number, now: number): number {
  return Math.max(0, Math.ceil((dueAt - now) / SECOND));
}

/** `spans` are in the order of their starts. Where they overlap, the time counts once. Time before `since` does not count. */
export function secondsCovered(spans: readonly { from: number; until: number }[], since = -Infinity): number {
  let [total, reached] = [0, since];
  for (const { from, until } of spans) {
    total += Math.max(0, until - Math.max(from, reached));
    reached = Math.max(reached, until);
  }
  return Math.round(total / SECOND);
}
