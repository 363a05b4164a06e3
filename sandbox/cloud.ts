import { Clock } from './clock.js';
import { Gateway, NoReply } from './gateway.js';
import { type Answerer, listen } from './http/endpoint.js';
import type { Identity } from './identity.js';
import { Lambda } from './lambda/lambda.js';
import { FUNCTION_KEY_PREFIX, ThreadPool } from './lambda/thread.js';
import { ResourcePolicies } from './resource-policies.js';
import { CloudFormation } from './services/cloudformation.js';
import { CloudTrail } from './services/cloudtrail.js';
import { Ec2 } from './services/ec2.js';
import { EventBus } from './services/event-bus.js';
import { S3 } from './services/s3.js';
import { SecretsManager } from './services/secrets-manager.js';
import { SecurityHub } from './services/security-hub.js';
import { Sns } from './services/sns.js';
import { Sqs } from './services/sqs.js';
import { sts } from './services/sts.js';
import { Vendors } from './vendors/vendors.js';

/** A port, and the warm threads whose environment names it. One account after another uses it. */
interface Host {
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
  const endpoint = await listen((call, accessKey) => host.answer?.(call, accessKey) ?? Promise.reject(new NoReply()));
  const host: Host = { endpoint, time, threads: new ThreadPool(time) };
  return host;
}

export const OPERATOR: Identity = { who: 'operator', name: 'operator' };

/** An empty AWS account: the services, joined to one another and to a loopback port. */
export class Cloud {
  readonly endpoint: string;
  readonly clock: Clock;
  readonly events: EventBus;
  readonly cloudtrail: CloudTrail;
  readonly ec2: Ec2;
  readonly sns: Sns;
  readonly lambda: Lambda;
  readonly s3 = new S3();
  readonly sqs = new Sqs();
  readonly cloudformation = new CloudFormation();
  readonly secretsmanager = new SecretsManager();
  readonly securityhub = new SecurityHub();
  readonly vendors = new Vendors(this.secretsmanager.secrets, () => this.clock.now());
  readonly sts = sts;
  readonly policies = new ResourcePolicies();
  readonly gateway: Gateway;
  /** By access key. Any other key is the operator's, an administrator. */
  readonly identities = new Map<string, Identity>();
  /** How often the stack has been destroyed. */
  uninstalls = 0;
  #stopped = false;

  constructor(
    private readonly host: Host,
    startAt: number,
  ) {
    this.endpoint = host.endpoint;
    this.clock = new Clock(host.time, startAt);
    this.events = new EventBus(this.clock);
    this.cloudtrail = new CloudTrail(this.clock);
    this.ec2 = new Ec2(this.clock, (event) => {
      this.cloudtrail.keep(event);
      if (this.cloudtrail.logsWrites) this.events.put(event);
    });
    this.sns = new Sns(this.clock);
    this.lambda = new Lambda(host.threads, this.clock);
    this.gateway = new Gateway(this, this.clock, this.policies);
    host.answer = async (call, accessKey) => {
      const invocation = this.lambda.running.find(({ thread }) => thread.accessKey === accessKey);
      // A function that was killed, or has returned, can no longer reach AWS.
      if (accessKey.startsWith(FUNCTION_KEY_PREFIX) && !invocation?.alive) throw new NoReply();
      const identity = invocation?.lambda.identity ?? this.identities.get(accessKey) ?? OPERATOR;
      return this.gateway.call({ ...call, identity }, invocation);
    };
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

  /** Every function's next invocation is a cold start. */
  coolDown(): void {
    this.host.threads.clear();
  }

  async stop(): Promise<void> {
    if (this.#stopped) return;
    this.#stopped = true;
    this.host.answer = undefined;
    this.clock.stop();
    this.vendors.close();
    for (const invocation of this.lambda.running) invocation.kill();
    await this.lambda.idle();
    freeHosts.push(this.host);
  }

  async #runWhile(isDue: () => boolean): Promise<void> {
    await this.lambda.idle();
    while (isDue()) {
      this.clock.moveTo(this.clock.nextAt ?? 0);
      this.clock.fireDue();
      await this.lambda.idle();
    }
  }
}
