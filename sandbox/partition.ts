import { Clock } from './clock.js';
import { type Gateway, NoReply } from './gateway.js';
import { giveBackHost, type Host } from './host.js';
import { ACCOUNT, OPERATOR, type Place } from './identity.js';
import type { Lambda } from './lambda/lambda.js';
import { FUNCTION_KEY_PREFIX } from './lambda/thread.js';
import type { BusOwner } from './services/event-bridge.js';
import { Organizations } from './services/organizations.js';
import type { Call } from './services/service.js';
import { Sts } from './services/sts.js';

/** What the partition needs of one region of one account. */
interface Tenant extends BusOwner {
  place: Place;
  gateway: Gateway;
  lambda: Lambda;
  vendors: { close(): void };
}

const WARM_THREADS_PER_PLACE = 11;
const MOST_WARM_THREADS = 44;

/** All of AWS: the accounts and regions that share a clock, a loopback port and the global services. */
export class Partition {
  readonly clock: Clock;
  readonly organizations = new Organizations();
  readonly sts: Sts;
  /** Makes the region that a request is for, if there is none. Without it, an account answers for every region. */
  open?: (place: Place) => Tenant;
  readonly #tenants: Tenant[] = [];
  #stopped = false;

  constructor(
    readonly host: Host,
    startAt: number,
  ) {
    this.clock = new Clock(host.time, startAt);
    this.sts = new Sts(this.clock);
    host.answer = (call, accessKey, region) => this.#route(call, accessKey, region);
  }

  /** Gives the number of those that joined before. */
  join(tenant: Tenant): number {
    const count = this.#tenants.push(tenant);
    this.host.threads.mostIdle = Math.min(count * WARM_THREADS_PER_PLACE, MOST_WARM_THREADS);
    return count - 1;
  }

  find({ account, region }: Place): Tenant | undefined {
    return this.#tenants.find(({ place }) => place.account === account && place.region === region);
  }

  /** Lets time pass, running whatever falls due. With 0, it delivers what is due now. */
  async advance(seconds: number): Promise<void> {
    const end = this.clock.now() + seconds * 1000;
    await this.#runWhile(() => (this.clock.nextAt ?? Infinity) <= Math.max(end, this.clock.now()));
    this.clock.moveTo(end);
  }

  /** Lets time pass until no event, message or retry is left, however far off it is. */
  async settle(mostSeconds = 7200): Promise<void> {
    const end = this.clock.now() + mostSeconds * 1000;
    await this.#runWhile(() => this.clock.hasWork && (this.clock.nextAt ?? end) <= end);
    if (this.clock.hasWork) throw new Error(`The account has not settled after ${mostSeconds} s.`);
  }

  async stop(): Promise<void> {
    if (this.#stopped) return;
    this.#stopped = true;
    this.host.answer = undefined;
    this.clock.stop();
    for (const { vendors, lambda } of this.#tenants) {
      vendors.close();
      for (const invocation of lambda.running) invocation.kill();
    }
    await this.#idle();
    giveBackHost(this.host);
  }

  async #route(call: Omit<Call, 'identity'>, accessKey: string, region: string): Promise<object> {
    if (!accessKey.startsWith(FUNCTION_KEY_PREFIX)) {
      const identity = this.sts.identities.get(accessKey) ?? OPERATOR;
      return this.#serving({ account: identity.account ?? ACCOUNT, region }).gateway.call({ ...call, identity });
    }
    for (const { lambda, gateway, place } of this.#tenants) {
      const invocation = lambda.running.find(({ thread }) => thread.accessKey === accessKey);
      if (!invocation?.alive) continue;
      const server = this.#serving({ account: place.account, region }).gateway;
      return gateway.call({ ...call, identity: invocation.lambda.identity }, invocation, server);
    }
    // A function that was killed, or has returned, can no longer reach AWS.
    throw new NoReply();
  }

  #serving(wanted: Place): Tenant {
    const tenant =
      this.find(wanted) ?? this.open?.(wanted) ?? this.#tenants.find(({ place }) => place.account === wanted.account);
    if (!tenant) throw new Error(`There is no account ${wanted.account}.`);
    return tenant;
  }

  async #idle(): Promise<void> {
    do await Promise.all(this.#tenants.map(({ lambda }) => lambda.idle()));
    while (this.#tenants.some(({ lambda }) => lambda.busy));
  }

  async #runWhile(isDue: () => boolean): Promise<void> {
    await this.#idle();
    while (isDue()) {
      this.clock.moveTo(this.clock.nextAt ?? 0);
      this.clock.fireDue();
      await this.#idle();
    }
  }
}
