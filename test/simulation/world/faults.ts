import type { Fault } from '../history.js';
import type { Invocation, Truth } from '../truth.js';
import type { Diary } from './diary.js';
import { MINUTE, type Scheduler, SECOND } from './scheduler.js';

/** A fault that has met no call by then is dropped, so faults do stop. */
const ARMED_FOR = 8 * MINUTE;
const OUTAGE = 3 * MINUTE;
/** Three attempts of four seconds each. */
const SDK_GIVES_UP = 12 * SECOND;

/** Throttling, a 5xx or a time-out that outlasted the SDK's retries. */
class Outage extends Error {
  override name = 'Outage';
}

interface Trap {
  on: string;
  skip: number;
  times: number;
  until: number;
  fault?: Fault['fault'];
  interrupt?: () => void;
}

export interface Life {
  name: string;
  invocation: Invocation;
  alive: boolean;
  kill(): void;
}

/** What a call does at AWS. `again` is what it does when the SDK sends it a second time. */
export interface Effect<Result> {
  port: string;
  apply(): Result;
  again?(first: Result): Result;
  conflict?(): Result;
}

/** The way between a function and AWS. Every call takes time, and may meet a fault or somebody else's action. */
export class Wire {
  readonly met: Truth['faults'] = [];
  #traps: Trap[] = [];

  constructor(
    private readonly scheduler: Scheduler,
    private readonly diary: Diary,
  ) {}

  arm({ times, ...trap }: Omit<Trap, 'until' | 'times'> & Pick<Fault, 'times'>): void {
    const { now } = this.scheduler;
    if (times === 'outage') this.#traps.push({ ...trap, times: Number.POSITIVE_INFINITY, until: now + OUTAGE });
    else this.#traps.push({ ...trap, times, until: now + ARMED_FOR });
  }

  disarm(): void {
    this.#traps = [];
  }

  /** The call of a function that is dead goes nowhere, and a dead function gets no answer, so it never runs again. */
  call<Result>(life: Life, effect: Effect<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (!life.alive) return;
      const { scheduler } = this;
      const fault = this.#spring(life, effect);
      if (fault === 'kill-before') return life.kill();
      const answer = (settle: () => void): void => {
        if (fault === 'kill-after') life.kill();
        else if (fault === 'slow-reply' || fault === 'lost-reply') {
          scheduler.after(scheduler.jitter(SDK_GIVES_UP), () => life.alive && settle());
        } else if (life.alive) settle();
      };
      const fail = (error: unknown): void => answer(() => reject(fault === 'lost-reply' ? new Outage(fault) : error));
      const land = (apply: () => Result, twice: boolean): void => {
        let result: Result;
        try {
          result = apply();
        } catch (error) {
          fail(error);
          return;
        }
        if (twice) {
          const resend = (): Result => (effect.again ?? effect.apply)(result);
          scheduler.after(scheduler.jitter(4 * SECOND), () => life.alive && land(resend, false));
        } else if (fault === 'lost-reply') fail(undefined);
        else answer(() => resolve(result));
      };
      const latency =
        fault === 'time-out' ? SDK_GIVES_UP : scheduler.jitter(fault === 'slow-request' ? SDK_GIVES_UP : 60);
      scheduler.after(latency, () => {
        if (fault === 'error' || fault === 'time-out') fail(new Outage(fault));
        else land((fault === 'conflict' && effect.conflict) || effect.apply, fault === 'sent-twice');
      });
    });
  }

  #spring(life: Life, { port, conflict }: Effect<unknown>): Trap['fault'] {
    const at = this.scheduler.now;
    let fault: Trap['fault'];
    for (const trap of this.#traps) {
      if (trap.times === 0 || trap.until < at || !port.startsWith(trap.on)) continue;
      if ((trap.fault && fault) || (trap.fault === 'conflict' && !conflict) || trap.skip-- > 0) continue;
      trap.times--;
      if (trap.interrupt) this.scheduler.after(0, trap.interrupt);
      fault ??= trap.fault;
    }
    if (!fault) return undefined;
    this.met.push({ invocation: life.invocation, fault });
    this.diary.note(() => `FAULT ${fault}: ${life.name} ${port}`);
    return fault;
  }
}
