/** One row of the table. A figure without a target is there to be read beside the others. */
export interface Figure {
  what: string;
  measured: string;
  target: string;
  missed: boolean;
}

interface Wording {
  unit?: string;
  detail?: string;
}

export function number(value: number): string {
  const digits = Number.isInteger(value) || value >= 10 ? 0 : 2;
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function amount(value: number, { unit = '', detail }: Wording): string {
  return `${number(value)} ${unit}`.trim() + (detail ? ` (${detail})` : '');
}

export function atMost(what: string, value: number, most: number, wording: Wording = {}): Figure {
  const target = `at most ${most} ${wording.unit ?? ''}`.trim();
  // Written so that a measurement that is not a number is a miss.
  return { what, measured: amount(value, wording), target, missed: !(value <= most) };
}

export function exactly(what: string, value: number, wanted: number, wording: Wording = {}): Figure {
  return { what, measured: amount(value, wording), target: number(wanted), missed: value !== wanted };
}

export function ratio(what: string, value: number, baseline: number, unit: string, most: number): Figure {
  const detail = `${number(value)} against ${number(baseline)} ${unit}`;
  return atMost(what, value / baseline, most, { unit: '×', detail });
}

export function noted(what: string, measured: string): Figure {
  return { what, measured, target: '', missed: false };
}

export function misses(figures: readonly Figure[]): Figure[] {
  return figures.filter(({ missed }) => missed);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function middle<Field extends string>(runs: readonly Record<Field, number>[], field: Field): number {
  return median(runs.map((run) => run[field]));
}

/** Takes turns, so that a change in the machine's load falls on both. */
export async function interleaved<Value>(
  rounds: number,
  first: () => Promise<Value>,
  second: () => Promise<Value>,
): Promise<[Value[], Value[]]> {
  const results: [Value[], Value[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    results[0].push(await first());
    results[1].push(await second());
  }
  return results;
}

export interface Spent {
  cpuMs: number;
  peakMb: number;
}

/** Ten times the input may take ten times the time and the memory. */
export function tenfold(what: string, [large, small]: [Spent[], Spent[]]): Figure[] {
  return [
    ratio(`${what}: time`, middle(large, 'cpuMs'), middle(small, 'cpuMs'), 'ms CPU', 10),
    ratio(`${what}: memory`, middle(large, 'peakMb'), middle(small, 'peakMb'), 'MB', 10),
  ];
}
