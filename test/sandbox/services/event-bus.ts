import { randomUUID } from 'node:crypto';
import type { Clock } from '../clock.js';
import { ACCOUNT, REGION } from '../identity.js';
import { matchesPattern, type Pattern } from './event-pattern.js';

export interface BusEvent {
  version: '0';
  id: string;
  'detail-type': string;
  source: string;
  account: string;
  time: string;
  region: string;
  resources: string[];
  detail: Record<string, unknown>;
}

export function busEvent(source: string, detailType: string, at: number): BusEvent {
  return {
    version: '0',
    id: randomUUID(),
    'detail-type': detailType,
    source,
    account: ACCOUNT,
    time: new Date(at).toISOString().replace(/\.\d+/, ''),
    region: REGION,
    resources: [],
    detail: {},
  };
}

/** EventBridge's default bus. */
export class EventBus {
  /** Every event that was put on the bus, whatever became of it. */
  readonly log: BusEvent[] = [];
  readonly rules: { pattern: Pattern; deliver: (event: BusEvent) => void }[] = [];
  /** The seconds after which each copy of an event arrives: `[]` loses it, `[30]` delays it, `[0, 5]` doubles it. */
  delays: (event: BusEvent) => number[] = () => [0];

  constructor(private readonly clock: Clock) {}

  put(event: BusEvent): void {
    this.log.push(event);
    for (const seconds of this.delays(event)) this.clock.after(seconds, () => this.deliver(event));
  }

  /** Hands an event to the rules that match it, now. */
  deliver(event: BusEvent): void {
    for (const rule of this.rules) if (matchesPattern(rule.pattern, event)) rule.deliver(event);
  }
}
