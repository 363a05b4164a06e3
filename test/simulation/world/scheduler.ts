export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const START = Date.UTC(2027, 0, 4, 9);

/** Virtual time. One task runs at a time, and all that it wakes runs on to its next call before the next task. */
export class Scheduler {
  now = START;
  /** Latest first. */
  readonly #tasks: { at: number; run: () => void }[] = [];
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** A seeded number of milliseconds from 1 to `most`. */
  jitter(most: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return 1 + Math.floor((this.#state / 2 ** 32) * most);
  }

  after(milliseconds: number, run: () => void): void {
    const at = this.now + milliseconds;
    this.#tasks.splice(this.#tasks.findLastIndex((task) => task.at > at) + 1, 0, { at, run });
  }

  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => this.after(milliseconds, resolve));
  }

  /** Runs what falls due within `milliseconds`, or until `isDone`. */
  async run(milliseconds: number, isDone: () => boolean = () => false): Promise<void> {
    const end = this.now + milliseconds;
    for (;;) {
      // A tick comes only after every promise callback that is ready, however long their chains.
      await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
      if (isDone()) return;
      const task = this.#tasks.at(-1);
      if (!task || task.at > end) break;
      this.#tasks.pop();
      this.now = task.at;
      task.run();
    }
    this.now = end;
  }
}
