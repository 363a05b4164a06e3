import { DAY } from '../core/time.js';

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

export type Unit = 'day' | 'week' | keyof typeof MONTHS_IN;

/** When the unit that holds this wall time begins, or the one that is `steps` later. A week begins on Monday. */
export function startOf(unit: Unit, wall: number, steps = 0): number {
  const date = new Date(wall);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  if (unit === 'day') return Date.UTC(year, month, day + steps);
  if (unit === 'week') return startOf('day', wall - ((date.getUTCDay() + 6) % 7) * DAY, 7 * steps);
  return Date.UTC(year, month - (month % MONTHS_IN[unit]) + steps * MONTHS_IN[unit]);
}
