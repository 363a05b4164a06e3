import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { timeText } from '../../cli/text/times.js';
import { parseTime } from '../../cli/typed-time.js';

const NOW = Date.parse('2026-12-25T15:00:00Z');
const understood = (text) => new Date(parseTime('--at', text, NOW)).toISOString();

describe('a time typed in New York', () => {
  beforeEach(() => vi.stubEnv('TZ', 'America/New_York'));
  afterEach(() => vi.unstubAllEnvs());

  it.each([
    ['2h ago', '2026-12-25T13:00:00.000Z'],
    ['  2H AGO\r\n', '2026-12-25T13:00:00.000Z'],
    ['5m ago', '2026-12-25T14:55:00.000Z'],
    ['90 minutes ago', '2026-12-25T13:30:00.000Z'],
    ['1h30m ago', '2026-12-25T13:30:00.000Z'],
    ['1.5h ago', '2026-12-25T13:30:00.000Z'],
    ['30s ago', '2026-12-25T14:59:30.000Z'],
    ['3d ago', '2026-12-22T15:00:00.000Z'],
    ['now', '2026-12-25T15:00:00.000Z'],
    ['yesterday 14:00', '2026-12-24T19:00:00.000Z'],
    ['09:15', '2026-12-25T14:15:00.000Z'],
    ['2026-12-24', '2026-12-24T17:00:00.000Z'],
    ['2026-12-25T09:30:00', '2026-12-25T14:30:00.000Z'],
    ['2026-12-25T14:30:00Z', '2026-12-25T14:30:00.000Z'],
    ['2026-12-25T14:30:00.123Z', '2026-12-25T14:30:00.123Z'],
    ['2026-12-25T15:30:00+01:00', '2026-12-25T14:30:00.000Z'],
    ['2026-12-25 14:30:00 UTC', '2026-12-25T14:30:00.000Z'],
  ])('reads %j', (text, iso) => {
    expect(understood(text)).toBe(iso);
  });

  it.each([
    ['', 'is not a time'],
    ['soonish', 'is not a time'],
    ['1700000000', 'is not a time'],
    ['2026-02-30T10:00:00Z', 'is not a time'],
    ['yesterday 25:00', 'only "yesterday" was understood'],
    ['2h ago or so', 'only "2h ago" was understood'],
    ['yesterday 10:00 to 11:00', 'is a range'],
    ['03/04/2026', 'the day or the month first'],
    ['tomorrow', 'is in the future: 2026-12-26 10:00:00 UTC-5'],
    ['14:00', 'is in the future'],
  ])('refuses %j', (text, why) => {
    expect(() => understood(text)).toThrow(why);
  });
});

it.each([
  'UTC',
  'America/New_York',
  'Europe/Berlin',
  'Asia/Kolkata',
  'Asia/Tokyo',
  'Pacific/Honolulu',
  'America/St_Johns',
])('reads back a time that it printed in %s', (zone) => {
  vi.stubEnv('TZ', zone);
  for (const iso of ['2026-12-24T14:30:07.000Z', '2026-07-01T23:59:59.000Z'])
    expect(understood(timeText(iso))).toBe(iso);
  vi.unstubAllEnvs();
});

describe('typed in Los Angeles on 31 December at 18:00, when UTC is in the next year', () => {
  const now = Date.parse('2027-01-01T02:00:00Z');
  const read = (text, edge?, at = now) => new Date(parseTime('--flag', text, at, edge)).toISOString();
  beforeEach(() => vi.stubEnv('TZ', 'America/Los_Angeles'));
  afterEach(() => vi.unstubAllEnvs());

  it.each([
    ['2026-12-28', '2026-12-28T08:00', '2026-12-29T07:59'],
    ['2026-12-28 UTC', '2026-12-28T00:00', '2026-12-28T23:59'],
    ['2026-12-28 utc', '2026-12-28T00:00', '2026-12-28T23:59'],
    ['2026-12-28 (UTC)', '2026-12-28T00:00', '2026-12-28T23:59'],
    ['2026-12-28 UTC+5:30', '2026-12-27T18:30', '2026-12-28T18:29'],
    ['2026-12-28 -05:00', '2026-12-28T05:00', '2026-12-29T04:59'],
    ['2026-11-01', '2026-11-01T07:00', '2026-11-02T07:59'],
    ['yesterday', '2026-12-30T08:00', '2026-12-31T07:59'],
    ['yesterday UTC', '2026-12-31T00:00', '2026-12-31T23:59'],
    ['14.09.2026', '2026-09-14T07:00', '2026-09-15T06:59'],
    ['2026.03.04', '2026-03-04T08:00', '2026-03-05T07:59'],
    ['March 4', '2026-03-04T08:00', '2026-03-05T07:59'],
    ['1 month ago', '2026-11-30T08:00', '2026-12-01T07:59'],
    ['10 months', '2026-02-28T08:00', '2026-03-01T07:59'],
    ['2 months ago', '2026-10-31T07:00', '2026-11-01T06:59'],
    ['2 months before 2026-06-02', '2026-04-02T07:00', '2026-04-03T06:59'],
    ['last week', '2026-12-21T08:00', '2026-12-28T07:59'],
    ['last month', '2026-11-01T07:00', '2026-12-01T07:59'],
    ['last month UTC', '2026-12-01T00:00', '2026-12-31T23:59'],
    ['Last  Quarter', '2026-07-01T07:00', '2026-10-01T06:59'],
    ['last year', '2025-01-01T08:00', '2026-01-01T07:59'],
    ['March', '2026-03-01T08:00', '2026-04-01T06:59'],
    ['January', '2026-01-01T08:00', '2026-02-01T07:59'],
    ['March 2026 ET', '2026-03-01T05:00', '2026-04-01T03:59'],
    ['2026-09', '2026-09-01T07:00', '2026-10-01T06:59'],
    ['2024-02 UTC', '2024-02-01T00:00', '2024-02-29T23:59'],
  ])('%j counts whole', (text, first, last) => {
    expect([read(text, 'start'), read(text, 'end')]).toEqual([`${first}:00.000Z`, `${last}:59.999Z`]);
  });

  it.each([
    ['this week', '2026-12-28T08:00'],
    ['this month', '2026-12-01T08:00'],
    ['December', '2026-12-01T08:00'],
    ['this quarter', '2026-10-01T07:00'],
    ['this year', '2026-01-01T08:00'],
    ['this year UTC', '2027-01-01T00:00'],
  ])('%j ends now', (text, first) => {
    expect([read(text, 'start'), read(text, 'end')]).toEqual([`${first}:00.000Z`, '2027-01-01T02:00:00.000Z']);
  });

  it.each([
    ['1.5 hours ago', '2027-01-01T00:30'],
    ['1 month ago', '2026-12-01T02:00'],
    ['180 days ago 14:00', '2026-07-04T21:00'],
    ['yesterday 14:00 UTC', '2026-12-31T14:00'],
    ['2026-12-28 2 pm', '2026-12-28T22:00'],
  ])('%j is one moment', (text, moment) => {
    expect(read(text)).toBe(`${moment}:00.000Z`);
  });

  it.each([
    ['03.04.2026', 'the day or the month first'],
    ['03-04-2026', 'the day or the month first'],
    ['3.4.2026 10:00', 'the day or the month first'],
    ['03/04', 'the day or the month first'],
    ['26-09-14', 'the day or the year first'],
    ['2026-13-01', 'has no such month'],
    ['2026-13', 'has no such month'],
    ['2026-00', 'has no such month'],
    ['this hour', 'is not a time'],
    ['Saturday', 'is in the future'],
    ['2026-12-28 XYZ', 'only "2026-12-28" was understood'],
  ])('%j is refused by every option', (text, why) => {
    for (const edge of ['start', 'end', undefined]) expect(() => read(text, edge)).toThrow(why);
  });

  it.each(['last quarter', '2026-09', 'October'])('%j is refused where one moment is needed', (text) => {
    expect(() => read(text)).toThrow('is a period, not one time');
  });

  it('"last 3 months" can begin a period, and cannot end one', () => {
    expect(read('last 3 months', 'start')).toBe('2026-09-30T07:00:00.000Z');
    expect(() => read('last 3 months', 'end')).toThrow('reaches up to now');
  });

  it('does not take a mistyped --at for a day of last year', () => {
    expect(() => read('January 2')).toThrow('is in the future: 2027-01-02');
  });

  it('counts a Sunday to the week before it', () => {
    expect(read('this week', 'start', Date.parse('2026-12-27T20:00:00Z'))).toBe('2026-12-21T08:00:00.000Z');
  });

  it('does not move 29 February to a year that has none', () => {
    expect(() => read('February 29', 'end', Date.parse('2027-12-20T20:00:00Z'))).toThrow('is in the future');
  });
});
