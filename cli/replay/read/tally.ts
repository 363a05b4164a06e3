import { plainText } from '../../../core/alerts/plain-text.js';
import { counted } from '../../../core/counted.js';
import type { Past } from '../../../core/replay/past.js';
import type { WatchedCall } from '../../../core/trail/call.js';
import { MalformedEvent, parseWatchedCall } from '../../../core/trail/parse.js';
import type { LogRecord } from './records.js';

export interface Scope {
  account: string;
  region: string;
}

/** What the logs hold of one region of one account. */
export interface ScopeCount extends Partial<Scope> {
  records: number;
  /** The records that are watched calls, with repeats and those that cannot be read. */
  watched: number;
}

interface Share extends ScopeCount {
  first: number;
  last: number;
  calls: Map<string, WatchedCall>;
  repeats: number;
  malformed: number;
  /** About the first few of the malformed. */
  warnings: string[];
}

export type Calls = Pick<Past, 'calls' | 'since' | 'until' | 'passedOver' | 'warnings'>;

const MOST_WARNINGS = 10;

/** Whether nothing that both say differs. A record that names no account or region belongs to whichever is chosen. */
export function agrees(one: Partial<Scope>, other: Partial<Scope>): boolean {
  return (['account', 'region'] as const).every((key) => !one[key] || !other[key] || one[key] === other[key]);
}

/** Counts every record, and keeps only the calls that may be wanted. */
export class Tally {
  readonly #shares = new Map<string, Share>();
  #latest: Share | undefined;

  constructor(private readonly wanted: Partial<Scope>) {}

  get scopes(): ScopeCount[] {
    return [...this.#shares.values()];
  }

  add(records: readonly LogRecord[], source: string): void {
    records.forEach((record, index) => {
      const share = this.#shareOf(record);
      share.records++;
      if (record.at < share.first) share.first = record.at;
      if (record.at > share.last) share.last = record.at;
      if (record.whole !== undefined) this.#note(record, share, `Record ${index + 1} of ${source}`);
    });
  }

  /** With no record that has a time, `since` is after `until`. */
  of(scope: Scope): Calls {
    const all = [...this.#shares.values()];
    const ours = all.filter((share) => agrees(share, scope));
    const ofAccount = all.filter((share) => agrees(share, { account: scope.account }));
    const total = (shares: Share[], count: (share: Share) => number = ({ records }) => records): number =>
      shares.reduce((sum, share) => sum + count(share), 0);
    const calls = new Map(ours.flatMap((share) => [...share.calls]));
    const warnings = ours.flatMap((share) => share.warnings);
    const unreadable = total(ours, ({ malformed }) => malformed);
    const untold = unreadable - warnings.length;
    return {
      calls: Array.from(calls.values(), (call) => ({ ...call, ...scope })),
      since: Math.min(...ours.map(({ first }) => first)),
      until: Math.max(...ours.map(({ last }) => last)),
      passedOver: {
        otherCalls: total(ours, ({ records, watched }) => records - watched),
        otherAccounts: total(all) - total(ofAccount),
        otherRegions: total(ofAccount) - total(ours),
        repeats: total(ours, (share) => share.repeats + share.calls.size) - calls.size,
        unreadable,
      },
      warnings: untold > 0 ? [...warnings, `${counted(untold, 'more record')} could not be read.`] : warnings,
    };
  }

  #note({ whole }: LogRecord, share: Share, place: string): void {
    const isWanted = agrees(share, this.wanted);
    try {
      const watched = parseWatchedCall(whole);
      if (!('call' in watched)) return;
      if (isWanted && share.calls.has(watched.call.id)) share.repeats++;
      else if (isWanted) share.calls.set(watched.call.id, watched);
    } catch (error) {
      if (!(error instanceof MalformedEvent)) throw error;
      if (isWanted && ++share.malformed <= MOST_WARNINGS) {
        share.warnings.push(plainText(`${place} was left out, so its group's past may be wrong: ${error.message}.`));
      }
    }
    share.watched++;
  }

  #shareOf({ account, region }: LogRecord): Share {
    const latest = this.#latest;
    if (latest && latest.account === account && latest.region === region) return latest;
    const key = `${account} ${region}`;
    // A string that was cut from a file's text keeps the whole text in memory. A copy does not.
    if (!this.#shares.has(key))
      this.#shares.set(structuredClone(key), emptyShare(structuredClone({ account, region })));
    this.#latest = this.#shares.get(key) as Share;
    return this.#latest;
  }
}

function emptyShare(scope: Partial<Scope>): Share {
  const counts = { records: 0, watched: 0, repeats: 0, malformed: 0 };
  return { ...scope, ...counts, first: Infinity, last: -Infinity, calls: new Map(), warnings: [] };
}
