import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { AwsError } from '../aws-error.js';
import { NoReply } from '../gateway.js';
import type { Call, ServiceName } from '../services/service.js';
import { type HttpReply, PROTOCOLS, type Protocol } from './protocols.js';

/** Answers a request that was signed with `accessKey` for `region`. The signature itself is not checked. */
export type Answerer = (call: Omit<Call, 'identity'>, accessKey: string, region: string) => Promise<object>;

function send(
  response: ServerResponse,
  contentType: string,
  { status = 200, headers = {}, body = '' }: HttpReply,
): void {
  response.statusCode = status;
  // With a Date header the SDK would set out to correct for the account's clock.
  response.sendDate = false;
  for (const [name, value] of Object.entries({
    'content-type': contentType,
    'x-amzn-requestid': randomUUID(),
    ...headers,
  })) {
    if (value !== undefined) response.setHeader(name, value);
  }
  response.end(body);
}

async function serve(request: IncomingMessage, response: ServerResponse, answer: Answerer): Promise<void> {
  const { method = '', headers } = request;
  const [, accessKey = '', region = '', service = ''] =
    /Credential=([^/]+)\/\d+\/([^/]+)\/([^/]+)\//.exec(headers.authorization ?? '') ?? [];
  if (!Object.hasOwn(PROTOCOLS, service)) {
    const body = `The local account answers signed requests to ${Object.keys(PROTOCOLS).join(', ')}.\n`;
    return send(response, 'text/plain', { status: 400, body });
  }
  const protocol: Protocol = PROTOCOLS[service as ServiceName];
  try {
    const url = new URL(request.url ?? '/', 'http://127.0.0.1');
    const { action, input } = protocol.read({ method, url, headers, body: await text(request) });
    const userAgent = headers['user-agent'] ?? '';
    const output = await answer({ service: service as ServiceName, action, input, userAgent }, accessKey, region);
    send(response, protocol.contentType, protocol.answer(action, output));
  } catch (error) {
    if (error instanceof NoReply) return void response.destroy();
    const refusal = error instanceof AwsError ? error : new AwsError('LocalAccountFailure', String(error));
    send(response, protocol.contentType, { ...protocol.refusal(refusal), status: refusal.status });
  }
}

/** Listens on a free loopback port, without keeping the process alive, and gives the URL. */
export async function listen(answer: Answerer): Promise<string> {
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => serve(request, response, answer));
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
