import { casual, type ParsedResult, type ParsingComponents } from 'chrono-node/en';
import { plainText } from '../core/alerts/plain-text.js';
import { DAY, isoTime, MINUTE } from '../core/time.js';
import { startOf, type Unit } from './calendar.js';
import { EXIT, Failure } from './failure.js';
import type { Session } from './session.js';
import { timeText } from './text/times.js';
import { instantOf, offsetOf, splitZone, wallTimeOf } from './wall-time.js';

const EXAMPLES = 'Write it like "2h ago", "yesterday 14:00" or 2026-12-25T14:30:00Z.';
const BARE_DURATION = /^\d+ ?(s|secs?|seconds?|mins?|minutes?|h|hours?|d|days?|w|weeks?|months?|years?)$/i;
const THIS_OR_LAST = /^(this|last)\s+(week|month|quarter|year)$/i;
const YEAR_AND_MONTH = /^\d{4}-\d\d$/;
const UP_TO_NOW = /^(past\b|last\s+\d)/i;

/** Dates in numbers at which chrono would guess. */
const DOUBTFUL_DATES: [RegExp, string][] = [
  [/(?<![\d./-])(0?[1-9]|1[0-2])(\/|[.-](?=\d+[./-]\d))(0?[1-9]|1[0-2])\b/, 'could have the day or the month first.'],
  [/(?<![\d./-])\d\d[./-](0?[1-9]|1[0-2])[./-]\d\d\b/, 'could have the day or the year first.'],
  [/^\d{4}[./-](00|1[3-9]|[2-9]\d)\b/, 'has no such month.'],
];

/** Which end of a period a time is. A day, a month or the like then counts whole. */
type Edge = 'start' | 'end';

interface Reading {
  wall: number;
  /** What the words name as a whole, unless they give the hour. */
  unit?: Unit;
  /** Where the words settle it themselves, as `2h ago` and `14:30Z` do. */
  offset?: number;
  hasYear: boolean;
}

/** A past time as a person types it. Without a zone it is in this machine's. `flag` names the option in errors. */
export function parseTime(flag: string, typed: string, now: number, edge?: Edge): number {
  const text = edge && BARE_DURATION.test(typed.trim()) ? `${typed.trim()} ago` : typed.trim();
  const refuse = (why: string): Failure =>
    new Failure(EXIT.badInput, `${flag} "${plainText(text)}" ${why} ${EXAMPLES}`);
  const { words, zone } = splitZone(text);
  const doubt = DOUBTFUL_DATES.find(([pattern]) => pattern.test(words));
  if (doubt) throw refuse(doubt[1]);
  if (edge === 'end' && UP_TO_NOW.test(words)) throw refuse('reaches up to now, so it can only begin a period.');

  const timezone = zone ? offsetOf(zone, now) : undefined;
  const today = now + (timezone ?? -new Date(now).getTimezoneOffset()) * MINUTE;
  const [result] = casual.parse(words, { instant: new Date(now), timezone });
  const { wall, unit, offset, hasYear } =
    calendarPeriod(words, today) ?? read(whole(result, words, refuse), today, edge);
  if (!edge && unit && unit !== 'day') throw refuse('is a period, not one time.');

  const instant = (time: number): number => instantOf(time, offset ?? (zone ? offsetOf(zone, time) : undefined));
  const start = instant(edge && unit ? startOf(unit, wall) : wall);
  // A period may end at a time that is yet to come, but "Friday" may as well have meant the last one.
  if (edge === 'end' && (hasYear || startOf('day', wall) <= today))
    return Math.min(unit ? instant(startOf(unit, wall, 1)) - 1 : start, now);
  if (start > now) throw refuse(`is in the future: ${timeText(start)}.`);
  return start;
}

/** chrono takes "last quarter" for one day, three months ago, and does not know 2026-09. */
function calendarPeriod(words: string, today: number): Reading | undefined {
  if (YEAR_AND_MONTH.test(words)) return { wall: Date.parse(words), unit: 'month', hasYear: true };
  const [, which, name] = THIS_OR_LAST.exec(words.toLowerCase()) ?? [];
  const unit = name as Unit | undefined;
  return unit && { wall: startOf(unit, today, which === 'last' ? -1 : 0), unit, hasYear: true };
}

function whole(result: ParsedResult | undefined, words: string, refuse: (why: string) => Failure): ParsedResult {
  // For "this hour", chrono gives a result that holds nothing but its defaults.
  const isEmpty = ({ start }: ParsedResult): boolean =>
    (start as ParsingComponents).getCertainComponents().length + start.tags().size === 0;
  if (!result || isEmpty(result)) throw refuse('is not a time.');
  // chrono finds times inside other text, so "yesterday 25:00" would pass as "yesterday".
  if (result.text.trim() !== words) throw refuse(`is not a time: only "${plainText(result.text)}" was understood.`);
  if (result.end) throw refuse('is a range, not one time.');
  return result;
}

function read(result: ParsedResult, today: number, edge?: Edge): Reading {
  const start = result.start as ParsingComponents;
  // chrono picks the nearest year. One moment is not moved: a slip of a day would restore the rules of a year ago.
  if (edge && start.isDateWithUnknownYear() && startOf('day', wallTimeOf(start)) > today) {
    const yearBefore = start.clone().imply('year', Number(start.get('year')) - 1);
    if (yearBefore.isValidDate()) return read({ ...result, start: yearBefore }, today);
  }
  const [day, isRelative] = [Number(start.get('day')), start.tags().has('result/relativeDate')];
  // chrono counts a month back from 31 December to "31 November", which is 1 December.
  const countsMonths = isRelative && !start.isCertain('day') && !/\b(before|after)\b/i.test(result.text);
  const overflow = countsMonths && day < new Date(today).getUTCDate() ? day * DAY : 0;
  const isMonth = !isRelative && start.isCertain('month') && !start.isCertain('day');
  return {
    wall: wallTimeOf(start) - overflow,
    unit: start.isCertain('hour') ? undefined : isMonth ? 'month' : 'day',
    offset: start.isCertain('timezoneOffset') ? Number(start.get('timezoneOffset')) : undefined,
    hasYear: start.isCertain('year'),
  };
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
