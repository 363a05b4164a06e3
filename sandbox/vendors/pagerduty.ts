import { z } from 'zod';
import { parsedJson, type Reply, Vendor } from './vendor.js';

export const ROUTING_KEY = 's3cr3t0123456789abcdef0123456789';

const EVENT_BYTES = 512_000;

const keys = { routing_key: z.string().length(32), dedup_key: z.string().min(1).max(255) };
const trigger = z.looseObject({
  ...keys,
  event_action: z.literal('trigger'),
  payload: z.looseObject({
    summary: z.string().min(1).max(1024),
    source: z.string().min(1),
    severity: z.enum(['critical', 'error', 'warning', 'info']),
    custom_details: z.record(z.string(), z.unknown()).optional(),
  }),
  links: z.array(z.object({ href: z.url(), text: z.string().optional() })).optional(),
});
const event = z.discriminatedUnion('event_action', [
  trigger,
  z.object({ ...keys, event_action: z.literal('resolve') }),
]);

export interface Page {
  key: string;
  openedAt: number;
  resolvedAt?: number;
  /** The first opened it. The others were added to it, and woke nobody. */
  triggers: [z.infer<typeof trigger>, ...z.infer<typeof trigger>[]];
}

/** One integration of the Events API v2. */
export class PagerDuty extends Vendor {
  routingKey = ROUTING_KEY;
  /** Each has woken someone. A trigger after a resolve makes a new one. */
  readonly pages: Page[] = [];

  secret(origin: string): string {
    return JSON.stringify({ routingKey: this.routingKey, url: `${origin}/v2/enqueue` });
  }

  open(): Page[] {
    return this.pages.filter(({ resolvedAt }) => resolvedAt === undefined);
  }

  protected usual(path: string, body: string): Reply {
    if (path !== '/v2/enqueue') return { status: 404 };
    if (Buffer.byteLength(body) > EVENT_BYTES) return { status: 413 };
    const { data, error } = event.safeParse(parsedJson(body));
    if (!data) {
      const errors = error.issues.map(({ path, message }) => `'${path.join('.')}': ${message}`);
      return {
        status: 400,
        body: JSON.stringify({ status: 'invalid event', message: 'Event object is invalid', errors }),
      };
    }
    if (data.routing_key !== this.routingKey) return { status: 400, body: 'Invalid routing key' };
    const { dedup_key: key } = data;
    const page = this.open().find((each) => each.key === key);
    if (data.event_action === 'resolve') {
      if (page) page.resolvedAt = this.now();
    } else if (page) page.triggers.push(data);
    else this.pages.push({ key, openedAt: this.now(), triggers: [data] });
    return { status: 202, body: JSON.stringify({ status: 'success', message: 'Event processed', dedup_key: key }) };
  }
}
