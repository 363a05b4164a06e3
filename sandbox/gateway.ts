import { AwsError } from './aws-error.js';
import type { Clock } from './clock.js';
import type { Place } from './identity.js';
import type { ResourcePolicies } from './resource-policies.js';
import { type Call, notAuthorized, type Service, type ServiceName } from './services/service.js';

export interface Request extends Call {
  who: string;
  at: number;
  /** Starts and ends are numbered in one sequence, so two requests overlap exactly when their numbers do. */
  started: number;
  ended?: number;
  /** AWS's error code, or `NoReply`. */
  error?: string;
}

/** The function invocation that makes a request. */
export interface Origin {
  readonly alive: boolean;
  kill(): void;
  /** Lets time pass while the invocation waits, until the function that this gives is called. */
  park(): () => void;
}

/** The connection closes without an answer. */
export class NoReply extends Error {
  override name = 'NoReply';
}

/** Stands in for AWS's handling of a request. `proceed` is that handling. */
export type Fault = (request: Request, proceed: () => Promise<object>, origin?: Origin) => Promise<object>;

/** Every field that is given must match. `key` is an S3 key. */
export type Match =
  Partial<Record<'who' | 'service' | 'action' | 'key', string | RegExp>> | ((request: Request) => boolean);

interface Interception {
  /** The requests that the fault was applied to. */
  hits: Request[];
  remove(): void;
}

export function matches(match: Match, request: Request): boolean {
  if (typeof match === 'function') return match(request);
  const fields: Record<string, unknown> = { ...request, key: request.input.Key };
  return Object.entries(match).every(([name, wanted]) =>
    wanted instanceof RegExp ? wanted.test(String(fields[name] ?? '')) : wanted === fields[name],
  );
}

/** Every request comes through here, over HTTP or from an actor: the log, then any fault, then IAM, then the service. */
export class Gateway {
  readonly log: Request[] = [];
  readonly #interceptors = new Set<(request: Request) => Fault | undefined>();
  #sequence = 0;

  constructor(
    private readonly services: Record<ServiceName, Service>,
    private readonly place: Place,
    private readonly clock: Clock,
    private readonly policies: ResourcePolicies,
  ) {}

  intercept(match: Match, fault: Fault, { skip = 0, times = 1 } = {}): Interception {
    const hits: Request[] = [];
    let seen = 0;
    const interceptor = (request: Request): Fault | undefined => {
      if (hits.length >= times || !matches(match, request) || seen++ < skip) return undefined;
      hits.push(request);
      return fault;
    };
    this.#interceptors.add(interceptor);
    return { hits, remove: () => this.#interceptors.delete(interceptor) };
  }

  /** `server` is the gateway of another region, for a request that is made here and signed for there. */
  async call(given: Call, origin?: Origin, server: Gateway = this): Promise<object> {
    const call = { ...given, identity: { account: this.place.account, ...given.identity } };
    // No two requests happen at the same instant, even while the clock stands still.
    if (!this.clock.running) this.clock.moveTo(this.clock.now() + 1);
    const request: Request = { ...call, who: call.identity.who, at: this.clock.now(), started: ++this.#sequence };
    this.log.push(request);
    let reachedService = false;
    let proceed = (): Promise<object> => {
      reachedService = true;
      return server.#serve(request);
    };
    for (const interceptor of this.#interceptors) {
      const [fault, next] = [interceptor(request), proceed];
      if (fault) proceed = () => fault(request, next, origin);
    }
    try {
      return await proceed();
    } catch (error) {
      request.error = error instanceof AwsError ? error.code : (error as Error).name;
      if (error instanceof AwsError && !reachedService) server.services[call.service].record?.(call, error);
      throw error;
    } finally {
      request.ended = ++this.#sequence;
    }
  }

  async #serve(call: Call): Promise<object> {
    const service = this.services[call.service];
    try {
      const action = Object.hasOwn(service.actions, call.action) ? service.actions[call.action] : undefined;
      if (!action) throw new AwsError('InvalidAction', `The local account has no ${call.service}:${call.action}.`);
      const needs = service.needs?.(call) ?? [{ action: `${call.service}:${call.action}`, resource: '*' }];
      const lacking = needs.find((need) => !this.policies.allowsIdentity(call.identity, need));
      if (lacking) throw notAuthorized(call, lacking);
      service.admit?.(call);
      const output = await action(call.input as never, call);
      service.record?.(call, output);
      return output;
    } catch (error) {
      if (error instanceof AwsError) service.record?.(call, error);
      throw error;
    }
  }
}
