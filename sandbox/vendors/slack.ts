import { z } from 'zod';
import { parsedJson, type Reply, Vendor } from './vendor.js';

export const SLACK_TOKEN = 'T000/B000/s3cr3tT0ken';

const text = z.looseObject({ type: z.enum(['plain_text', 'mrkdwn']), text: z.string().min(1).max(3000) });
const block = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('header'),
    text: text.extend({ type: z.literal('plain_text'), text: z.string().min(1).max(150) }),
  }),
  z.object({ type: z.literal('section'), text }),
  z.object({ type: z.literal('context'), elements: z.array(text).min(1).max(10) }),
]);
const message = z.looseObject({ text: z.string(), blocks: z.array(block).max(50) });
type Message = z.infer<typeof message>;

/** Not documented. Users meet it at about 13,000. */
const MESSAGE_CHARACTERS = 12_000;

export function textsOf({ blocks }: Message): z.infer<typeof text>[] {
  return blocks.flatMap((each) => ('elements' in each ? each.elements : [each.text]));
}

/** An incoming webhook. It takes one message a second. */
export class Slack extends Vendor {
  token = SLACK_TOKEN;
  readonly posted: Message[] = [];
  #lastPost = Number.NEGATIVE_INFINITY;

  secret(origin: string): string {
    return `${origin}/services/${this.token}`;
  }

  /** Each message as a reader sees it. */
  shown(): string[] {
    return this.posted.map((each) =>
      textsOf(each)
        .map(({ text }) => text)
        .join('\n'),
    );
  }

  protected usual(path: string, body: string): Reply {
    if (path !== `/services/${this.token}`) return { status: 404, body: 'no_service' };
    if (this.now() - this.#lastPost < 1000)
      return { status: 429, body: 'rate_limited', headers: { 'retry-after': '1' } };
    const { data } = message.safeParse(parsedJson(body));
    const length = data ? textsOf(data).reduce((sum, { text }) => sum + text.length, 0) : 0;
    if (!data || length > MESSAGE_CHARACTERS) return { status: 400, body: 'invalid_blocks' };
    this.#lastPost = this.now();
    this.posted.push(data);
    return { status: 200, body: 'ok' };
  }
}
