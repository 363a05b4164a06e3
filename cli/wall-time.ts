import { casual, type ParsedResult } from 'chrono-node/en';
import { isoTime, MINUTE } from '../core/time.js';

// A wall time is what a calendar and a clock show. It is held as if it were UTC, where no day has 23 or 25 hours.

const LAST_WORD = /\s+\(?((?:UTC|GMT)? ?[+-][\d:]+|[a-z]{2,4})\)?$/i;

/** Takes a zone such as `UTC`, `ET` or `+05:30` off the end. */
export function splitZone(text: string): { words: string; zone?: string } {
  const [ending = '', zone] = LAST_WORD.exec(text) ?? [];
  return zone && offsetOf(zone, 0) !== undefined ? { words: text.slice(0, -ending.length), zone } : { words: text };
}

/** Minutes ahead of UTC. It takes a time because `ET` and its like have summer time. */
export function offsetOf(zone: string, wall: number): number | undefined {
  const text = `${withoutZone(wall)} ${zone}`;
  const [result] = casual.parse(text);
  return result?.text === text ? (result.start.get('timezoneOffset') ?? undefined) : undefined;
}

export function wallTimeOf(parsed: ParsedResult['start']): number {
  const units = ['year', 'month', 'day', 'hour', 'minute', 'second', 'millisecond'] as const;
  const [year = 0, month = 1, ...rest] = units.map((unit) => parsed.get(unit) ?? 0);
  return Date.UTC(year, month - 1, ...rest);
}

/** `offset` is in minutes. Without one, the wall time is this machine's. */
export function instantOf(wall: number, offset?: number): number {
  return offset === undefined ? Date.parse(withoutZone(wall)) : wall - offset * MINUTE;
}

function withoutZone(wall: number): string {
  return isoTime(wall).slice(0, -1);
}
