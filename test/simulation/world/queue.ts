import type { Message } from '../../../functions/aws/queue.js';
import type { Call } from '../truth.js';
import { type Scheduler, SECOND } from './scheduler.js';

const VISIBILITY = 60 * SECOND;
const MAX_RECEIVES = 20;

export interface Delivery extends Message {
  /** The call that it is the event of. */
  call?: Call;
}

interface Waiting extends Omit<Delivery, 'receiptHandle'> {
  visibleAt: number;
}

/** A standard SQS queue and Lambda's pollers, which start an invocation for whatever is visible. */
export class Queue {
  readonly deadLetters: string[] = [];
  readonly #messages = new Map<string, Waiting>();
  #sent = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly batchSize: number,
    private readonly invoke: (batch: Delivery[]) => void,
  ) {}

  get isEmpty(): boolean {
    return this.#messages.size === 0;
  }

  send(body: string, delaySeconds: number, call?: Call): void {
    const message = { id: `m${++this.#sent}`, body, call, receives: 0, visibleAt: 0 };
    this.#messages.set(message.id, message);
    this.#showAfter(message, delaySeconds * SECOND);
  }

  delete(id: string): void {
    this.#messages.delete(id);
  }

  changeVisibility(receiptHandle: string, seconds: number): void {
    const [id = '', receives] = receiptHandle.split(' ');
    const message = this.#messages.get(id);
    if (message?.receives === Number(receives)) this.#showAfter(message, seconds * SECOND);
  }

  #showAfter(message: Waiting, milliseconds: number): void {
    message.visibleAt = this.scheduler.now + milliseconds;
    this.scheduler.after(milliseconds + this.scheduler.jitter(200), () => this.#poll());
  }

  #poll(): void {
    const visible = [...this.#messages.values()].filter(({ visibleAt }) => visibleAt <= this.scheduler.now);
    const batch = visible.slice(0, this.batchSize).flatMap((message) => {
      if (++message.receives > MAX_RECEIVES) {
        this.deadLetters.push(message.body);
        this.delete(message.id);
        return [];
      }
      this.#showAfter(message, VISIBILITY);
      return { ...message, receiptHandle: `${message.id} ${message.receives}` };
    });
    if (batch.length > 0) this.invoke(batch);
  }
}
