import { DAY, HOUR, isoTime, MINUTE, SECOND } from '../../../core/time.js';

const MOST_TICKS = 5;

const STEPS = [
  ...[1, 5, 15, 30].map((seconds) => seconds * SECOND),
  ...[1, 2, 5, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 4, 7, 14].map((days) => days * DAY),
];

/** How much of a phone's axis a letter takes, in percent. */
const LETTER_WIDTH = 2.2;

const DAYS = new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', day: 'numeric', month: 'short' });
const MONTHS = new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', month: 'short', year: 'numeric' });

export interface Axis {
  /** In percent of the period. A time outside it is put at the nearer end. */
  place(time: string): number;
  /** A tick has no label where that would run into the label of an end. */
  ticks: { place: number; label?: string }[];
  ends: { since: string; until: string };
}

export function axisOf(period: { since: string; until: string }): Axis {
  const [since, until] = [Date.parse(period.since), Date.parse(period.until)];
  const placeOf = (at: number): number => {
    const share = Math.min(Math.max((at - since) / Math.max(until - since, 1), 0), 1);
    return Math.round(share * 1000) / 10;
  };
  const step = STEPS.find((each) => (until - since) / each <= MOST_TICKS);
  const labelOf = labeller(until - since, step);
  const ends = { since: labelOf(since), until: labelOf(until) };
  const ticks = (step ? evenTicks(since, until, step) : monthTicks(since, until)).map((at) => {
    const [place, label] = [placeOf(at), labelOf(at)];
    const margin = (Math.max(ends.since.length, ends.until.length) + label.length / 2) * LETTER_WIDTH;
    return { place, label: place > margin && place < 100 - margin ? label : undefined };
  });
  return { place: (time) => placeOf(Date.parse(time)), ticks, ends };
}

function labeller(length: number, step = Number.POSITIVE_INFINITY): (at: number) => string {
  if (length > 366 * DAY) return MONTHS.format;
  if (step >= DAY) return DAYS.format;
  return (at) => (at % DAY === 0 ? DAYS.format(at) : isoTime(at).slice(11, step < MINUTE ? 19 : 16));
}

function evenTicks(since: number, until: number, step: number): number[] {
  const first = Math.ceil(since / step) * step;
  return Array.from({ length: Math.ceil((until - first) / step) }, (_, position) => first + position * step);
}

function monthTicks(since: number, until: number): number[] {
  const months = Math.ceil((until - since) / (30 * DAY * MOST_TICKS));
  const start = new Date(since);
  return Array.from({ length: MOST_TICKS }, (_, position) =>
    Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1 + position * months),
  ).filter((at) => at < until);
}
