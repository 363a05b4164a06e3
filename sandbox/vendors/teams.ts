import { z } from 'zod';
import { parsedJson, type Reply, Vendor } from './vendor.js';

const TEAMS_SIGNATURE = 's3cr3t-Sig_nature';

/** The limit is 28,672 bytes once the workflow has added to the card. A request of 24,453 is known to have failed. */
const REQUEST_BYTES = 20_000;

const element = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('TextBlock'), text: z.string() }),
  z.looseObject({
    type: z.literal('RichTextBlock'),
    inlines: z.array(z.looseObject({ type: z.literal('TextRun'), text: z.string() })),
  }),
]);
const card = z.looseObject({
  type: z.literal('AdaptiveCard'),
  version: z.string().regex(/^1\.[0-5]$/),
  body: z.array(element).min(1),
  actions: z.array(z.object({ type: z.literal('Action.OpenUrl'), title: z.string(), url: z.url() })).optional(),
});
const message = z.object({
  type: z.literal('message'),
  attachments: z.tuple([
    z.object({ contentType: z.literal('application/vnd.microsoft.card.adaptive'), content: card }),
  ]),
});

/** A workflow that posts to a channel. It answers 202 first, and only then looks at the card. */
export class Teams extends Vendor {
  signature = TEAMS_SIGNATURE;
  readonly posted: z.infer<typeof card>[] = [];
  /** Why a run posted nothing. */
  readonly failedRuns: string[] = [];

  secret(origin: string): string {
    return origin + this.#path;
  }

  /** Each card as a reader sees it. */
  shown(): string[] {
    return this.posted.map(({ body }) =>
      body
        .map((each) => (each.type === 'TextBlock' ? each.text : each.inlines.map(({ text }) => text).join('')))
        .join('\n'),
    );
  }

  get #path(): string {
    return `/workflows/0123/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=${this.signature}`;
  }

  protected usual(path: string, body: string): Reply {
    if (path !== this.#path) {
      const error = { code: 'AuthorizationFailed', message: `The signature of ${path} is not valid.` };
      return { status: 401, body: JSON.stringify({ error }) };
    }
    const { data, error } = message.safeParse(parsedJson(body));
    if (Buffer.byteLength(body) > REQUEST_BYTES) this.failedRuns.push('RequestEntityTooLarge');
    else if (data) this.posted.push(data.attachments[0].content);
    else this.failedRuns.push(error.message);
    return { status: 202 };
  }
}
