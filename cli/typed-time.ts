import { casual, type ParsedResult } from 'chrono-node/en';
import { plainText } from '../core/alerts/plain-text.js';
import { isoTime } from '../core/time.js';
import { EXIT, Failure } from './failure.js';
import type { Session } from './session.js';
import { timeText } from './text/times.js';

const EXAMPLES = 'Write it like "2h ago", "yesterday 14:00" or 2026-12-25T14:30:00Z.';
const DAY_OR_MONTH_FIRST = /(?<![\d/])(0?[1-9]|1[0-2])\/(0?[1-9]|1[0-2])\b/;
const BARE_DURATION = /^\d+ ?(s|secs?|seconds?|mins?|minutes?|h|hours?|d|days?|w|weeks?|months?|years?)$/i;

/** Which end of a period a time is. A day or a month then counts whole. */
type Edge = 'start' | 'end';

/** A past time as a person types it. Without a zone it is in this machine's. `flag` names the option in errors. */
export function parseTime(flag: string, typed: string, now: number, edge?: Edge): number {
  const text = edge && BARE_DURATION.test(typed.trim()) ? `${typed.trim()} ago` : typed.trim();
  const refuse = (why: string): Failure =>
    new Failure(EXIT.badInput, `${flag} "${plainText(text)}" ${why} ${EXAMPLES}`);
  const [result] = casual.parse(text, new Date(now));
  if (!result) throw refuse('is not a time.');
  // chrono finds times inside other text, so "yesterday 25:00" would pass as "yesterday".
  if (result.text.trim() !== text) throw refuse(`is not a time: only "${plainText(result.text)}" was understood.`);
  if (result.end) throw refuse('is a range, not one time.');
  if (DAY_OR_MONTH_FIRST.test(text)) throw refuse('could have the day or the month first.');
  const at = edge ? edgeOf(result, edge) : result.date().getTime();
  if (edge === 'end') return Math.min(at, now);
  if (at > now) throw refuse(`is in the future: ${timeText(at)}.`);
  return at;
}

function edgeOf(result: ParsedResult, edge: Edge): number {
  const [{ start, text }, date] = [result, result.date()];
  if (start.isCertain('hour')) return date.getTime();
  const isMonth = start.isCertain('month') && !start.isCertain('day') && !/\bago$/i.test(text);
  // Day 0 of a month is the last of the month before.
  if (isMonth) date.setMonth(date.getMonth() + Number(edge === 'end'), Number(edge === 'start'));
  return edge === 'start' ? date.setHours(0, 0, 0, 0) : date.setHours(23, 59, 59, 999);
}

/** The same as ISO 8601, after telling the user how it was understood. */
export function understoodTime(
  { terminal, clock }: Pick<Session, 'terminal' | 'clock'>,
  flag: string,
  typed: string,
  edge?: Edge,
): string {
  const at = parseTime(flag, typed, clock.now(), edge);
  terminal.note(`${flag} "${plainText(typed)}" is ${timeText(at)}.`);
  return isoTime(at);
}
