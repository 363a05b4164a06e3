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
