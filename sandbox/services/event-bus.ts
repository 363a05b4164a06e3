import type { BusEvent } from '../bus-event.js';
import type { Clock } from '../clock.js';
import { matchesPattern, type Pattern } from './event-pattern.js';

/** One of EventBridge's buses. */
export class EventBus {
  /** Every event that was put on the bus, whatever became of it. */
  readonly log: BusEvent[] = [];
  rules: { pattern: Pattern; deliver: (event: BusEvent) => void }[] = [];
  /** The seconds after which each copy of an event arrives: `[]` loses it, `[30]` delays it, `[0, 5]` doubles it. */
  delays: (event: BusEvent) => number[] = () => [0];

  constructor(protected readonly clock: Clock) {}

  put(event: BusEvent): void {
    this.log.push(event);
    for (const seconds of this.delays(event)) this.clock.after(seconds, () => this.deliver(event));
  }

  /** Hands an event to the rules that match it, now. */
  deliver(event: BusEvent): void {
    for (const rule of this.rules) if (matchesPattern(rule.pattern, event)) rule.deliver(event);
  }
}
