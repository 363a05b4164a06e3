import { NoReply } from './gateway.js';
import { type Answerer, listen } from './http/endpoint.js';
import { ThreadPool } from './lambda/thread.js';

/** A port, and the warm threads whose environment names it. One partition after another uses it. */
export interface Host {
  endpoint: string;
  time: BigInt64Array;
  threads: ThreadPool;
  answer?: Answerer;
}

const freeHosts: Host[] = [];

export async function takeHost(): Promise<Host> {
  const free = freeHosts.pop();
  if (free) return free;
  const time = new BigInt64Array(new SharedArrayBuffer(16));
  const endpoint = await listen((...request) => host.answer?.(...request) ?? Promise.reject(new NoReply()));
  const host: Host = { endpoint, time, threads: new ThreadPool(time) };
  return host;
}

export function giveBackHost(host: Host): void {
  freeHosts.push(host);
}
