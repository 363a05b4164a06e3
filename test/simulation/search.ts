import fc from 'fast-check';
import { type History, histories } from './history.js';
import { play } from './play.js';
import { addingBack } from './properties/adding-back.js';
import { alerts } from './properties/alerts.js';
import { breaker } from './properties/breaker.js';
import { losses } from './properties/losses.js';
import { rest } from './properties/rest.js';
import { unwanted } from './properties/unwanted.js';
import { writes } from './properties/writes.js';

const PROPERTIES = [rest, writes, addingBack, losses, unwanted, alerts, breaker];

export interface Failure {
  seed: number;
  /** The property, and which of its demands was broken. */
  kind: string;
}

export interface Tally {
  histories: number;
  /** How often each property was put to the test, and how often an exemption kept it from that. */
  tested: Record<string, number>;
  exempt: Record<string, number>;
  faults: Record<string, number>;
  failures: Failure[];
}

export function emptyTally(): Tally {
  const zeros = (): Record<string, number> =>
    Object.fromEntries(PROPERTIES.flatMap(({ names }) => names.map((name) => [name, 0])));
  return { histories: 0, tested: zeros(), exempt: zeros(), faults: {}, failures: [] };
}

export function untested({ tested }: Tally): string[] {
  return Object.keys(tested).filter((name) => tested[name] === 0);
}

export function count(counts: Record<string, number>, name: string, more = 1): void {
  counts[name] = (counts[name] ?? 0) + more;
}

/** Plays a history, and gives what the properties have to say against it. */
export async function examine(
  history: History,
  tally = emptyTally(),
): Promise<{ complaints: string[]; story(): string[] }> {
  const { truth, story } = await play(history);
  const complaints: string[] = [];
  const check = (name: string, holds: boolean, complaint: () => string): void => {
    count(tally.tested, name);
    if (!holds) complaints.push(`${name}, ${complaint()}`);
  };
  for (const property of PROPERTIES) property.examine(truth, { check, exempt: (name) => count(tally.exempt, name) });
  for (const { fault } of truth.faults) count(tally.faults, fault);
  tally.histories++;
  return { complaints, story };
}

/** Each history has a seed of its own, so that any one can be played again alone. */
export async function search(firstSeed: number, howMany: number): Promise<Tally> {
  const tally = emptyTally();
  for (let seed = firstSeed; seed < firstSeed + howMany; seed++) {
    for (const history of fc.sample(histories, only(seed))) {
      const [complaint] = (await examine(history, tally)).complaints;
      if (complaint) tally.failures.push({ seed, kind: kindOf(complaint) });
    }
  }
  return tally;
}

/** The smallest history that fails in the same way, as text. */
export async function explain({ seed, kind }: Failure): Promise<string> {
  const isSame = (complaint: string): boolean => kindOf(complaint) === kind;
  const passes = async (history: History): Promise<boolean> => !(await examine(history)).complaints.some(isSame);
  const [history] = (await fc.check(fc.asyncProperty(histories, passes), only(seed))).counterexample ?? [];
  if (!history) throw new Error(`Seed ${seed} failed once and passed the second time: the run is not deterministic.`);
  const { complaints, story } = await examine(history);
  const replay = `npm run simulate -- --seed ${seed} --count 1`;
  return [`Seed ${seed}: ${complaints.find(isSame)}`, ...story(), `Replay: ${replay}`].join('\n');
}

function only(seed: number): { seed: number; numRuns: number; unbiased: boolean } {
  return { seed, numRuns: 1, unbiased: true };
}

function kindOf(complaint: string): string {
  return complaint.slice(0, complaint.indexOf(':'));
}
