import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { SlackMessage } from '../../functions/slack/blocks.js';

export const TOKEN = 'T000/B000/s3cr3tT0ken';

type Answer = { status: number; body?: string; headers?: Record<string, string> } | 'hang-up' | 'silence';

/** A webhook on loopback that keeps Slack's limits, by the clock that it is given. */
export async function localSlack(now: () => number) {
  const slack = {
    /** Answers that come before the usual one. */
    script: [] as Answer[],
    token: TOKEN,
    requests: [] as string[],
    posted: [] as SlackMessage[],
    url: (token = TOKEN) => `http://127.0.0.1:${(server.address() as AddressInfo).port}/services/${token}`,
    close: () => server.close().closeAllConnections(),
  };
  let lastPost = Number.NEGATIVE_INFINITY;
  const usual = (path: string, message: SlackMessage): Answer => {
    if (path !== `/services/${slack.token}`) return { status: 404, body: 'no_service' };
    if (now() - lastPost < 1000) return { status: 429, body: 'rate_limited', headers: { 'retry-after': '1' } };
    if (!isWithinLimits(message)) return { status: 400, body: 'invalid_blocks' };
    lastPost = now();
    slack.posted.push(message);
    return { status: 200, body: 'ok' };
  };
  const server = createServer(async (request, response) => {
    const message = (await json(request)) as SlackMessage;
    slack.requests.push(request.url ?? '');
    const answer = slack.script.shift() ?? usual(request.url ?? '', message);
    if (answer === 'hang-up') response.destroy();
    else if (answer !== 'silence') response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return slack;
}

export function textsOf({ blocks }: SlackMessage) {
  return blocks.flatMap((block) => ('elements' in block ? block.elements : [block.text]));
}

function isWithinLimits(message: SlackMessage): boolean {
  const { blocks } = message;
  const lengths = textsOf(message).map(({ text }) => text.length);
  return (
    blocks.length <= 50 &&
    lengths.every((length) => length >= 1 && length <= 3000) &&
    lengths.reduce((sum, length) => sum + length, 0) <= 12_000 &&
    blocks.every((block) => block.type !== 'context' || (block.elements.length >= 1 && block.elements.length <= 10)) &&
    blocks.every(
      (block) => block.type !== 'header' || (block.text.type === 'plain_text' && block.text.text.length <= 150),
    )
  );
}
