import type { Property, Trials } from './properties/property.js';

/** With fewer occasions than this, a share says little. */
const ENOUGH_OCCASIONS = 200;

export interface Failure {
  seed: number;
  /** The property, and which of its demands was broken. */
  kind: string;
}

export interface Tally {
  histories: number;
  /** How often each property was put to the test. */
  tested: Record<string, number>;
  /** How often each waiver kept a property from that, by the names of both. */
  waived: Record<string, number>;
  faults: Record<string, number>;
  /** One for each kind that a history fails in. */
  failures: Failure[];
}

interface WaiverShare {
  property: string;
  waiver: string;
  times: number;
  percent: number;
  cap: number;
  isOver: boolean;
}

export function emptyTally(): Tally {
  return { histories: 0, tested: {}, waived: {}, faults: {}, failures: [] };
}

export function count(counts: Record<string, number>, name: string, more = 1): void {
  counts[name] = (counts[name] ?? 0) + more;
}

export function addUp(total: Tally, part: Tally): void {
  total.histories += part.histories;
  total.failures.push(...part.failures);
  for (const counts of ['tested', 'waived', 'faults'] as const) {
    for (const [name, more] of Object.entries(part[counts])) count(total[counts], name, more);
  }
}

/** Counts a property's occasions, and adds what it has against a history to `complaints`. */
export function trialsOf({ waivers }: Property, tally: Tally, complaints: string[]): Trials {
  return {
    check(name, holds, complaint) {
      count(tally.tested, name);
      if (!holds) complaints.push(`${name}, ${complaint()}`);
    },
    waive(name, waiver) {
      if (waivers[name]?.[waiver] === undefined) throw new Error(`The waiver ${waiver} of ${name} needs a cap.`);
      count(tally.waived, `${name} ${waiver}`);
    },
  };
}

export function untested({ tested }: Tally, properties: Property[]): string[] {
  return properties.flatMap(({ waivers }) => Object.keys(waivers)).filter((name) => !tested[name]);
}

export function waiverShares({ tested, waived }: Tally, properties: Property[]): WaiverShare[] {
  return properties
    .flatMap(({ waivers }) => Object.entries(waivers))
    .flatMap(([property, caps]) => {
      const timesOf = (waiver: string): number => waived[`${property} ${waiver}`] ?? 0;
      const occasions = Object.keys(caps).reduce((sum, waiver) => sum + timesOf(waiver), tested[property] ?? 0);
      return Object.entries(caps).map(([waiver, cap]) => {
        const percent = (100 * timesOf(waiver)) / Math.max(occasions, 1);
        return {
          property,
          waiver,
          times: timesOf(waiver),
          percent,
          cap,
          isOver: occasions >= ENOUGH_OCCASIONS && percent > cap,
        };
      });
    });
}

export function failedHistories(failures: Failure[]): number {
  return new Set(failures.map(({ seed }) => seed)).size;
}
