import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { PagerDuty } from './pagerduty.js';
import { Slack } from './slack.js';
import { Teams } from './teams.js';
import type { Vendor } from './vendor.js';

/** Gives each vendor a loopback port of its own, and stores its secret under the name that is given. */
export class Vendors {
  readonly #servers: Server[] = [];

  constructor(
    private readonly secrets: Map<string, string>,
    private readonly now: () => number,
  ) {}

  slack(secretName: string): Promise<Slack> {
    return this.#serve(secretName, new Slack(this.now));
  }

  teams(secretName: string): Promise<Teams> {
    return this.#serve(secretName, new Teams(this.now));
  }

  pagerDuty(secretName: string): Promise<PagerDuty> {
    return this.#serve(secretName, new PagerDuty(this.now));
  }

  close(): void {
    for (const server of this.#servers.splice(0)) server.close().closeAllConnections();
  }

  async #serve<Served extends Vendor>(secretName: string, vendor: Served): Promise<Served> {
    const server = createServer(async (request, response) => {
      const body = await text(request).catch(() => undefined);
      if (body === undefined) return;
      const isJsonPost = request.method === 'POST' && request.headers['content-type'] === 'application/json';
      const answer = isJsonPost ? vendor.answer(request.url ?? '', body) : { status: 400 };
      if (answer === 'hang-up') response.destroy();
      else if (answer !== 'silence') response.writeHead(answer.status, answer.headers).end(answer.body);
    });
    this.#servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.secrets.set(secretName, vendor.secret(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
    return vendor;
  }
}
