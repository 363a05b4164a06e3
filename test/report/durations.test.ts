import { expect, it } from 'vitest';
import { durationText } from '../../cli/text/durations.js';

it.each([
  [0, '0 s'],
  [-2, '0 s'],
  [8, '8 s'],
  [59.6, '1 min'],
  [250, '4 min 10 s'],
  [3599, '59 min 59 s'],
  [3601, '1 h'],
  [11_100, '3 h 5 min'],
  [86_400, '1 day'],
  [187_200, '2 days 4 h'],
])('%d seconds read as %s', (seconds, text) => {
  expect(durationText(seconds)).toBe(text);
});
