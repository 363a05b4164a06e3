import type { Alert } from '../core/alerts/alert.js';
import type { SettingsInput } from '../core/policy/settings.js';
import type { Answers } from '../functions/control/answers.js';
import { Actor, type Persona } from './actor.js';
import { Cloud } from './cloud.js';
import { WRITE_ACTION } from './ec2/reads.js';
import { type Match, matches, type Request } from './gateway.js';
import { Group, type GroupSpec } from './group.js';
import { type Hold, holdRequest } from './hold.js';
import { takeHost } from './host.js';
import { ACCOUNT, type Identity, OPERATOR } from './identity.js';
import type { InvokeResult } from './lambda/lambda.js';
import { Partition } from './partition.js';
import { PERSONAS } from './personas.js';
import type { Queue } from './services/queue.js';
import type { Notification, Subscription } from './services/sns.js';
import { type Deployed, deploy } from './stack/deploy.js';
import { localEnvironment } from './stack/functions.js';
import { synthesize } from './stack/synth.js';

export interface AccountOptions {
  settings?: SettingsInput;
  /** False leaves the account empty until `account.deploy()`. */
  deploy?: boolean;
  /** False for an account that has no trail. */
  trail?: boolean;
  /** False leaves the alert topic with only the subscriptions of the stack itself. */
  subscriber?: boolean;
  /** Time passes by itself, as another process needs it to. */
  realTime?: boolean;
  startAt?: number;
}

/** The local account with the guardrail in it, as tests and the demo see it. */
export class Account extends Cloud {
  readonly terraform = this.actor(PERSONAS.terraform);
  readonly pulumi = this.actor(PERSONAS.pulumi);
  readonly ansible = this.actor(PERSONAS.ansible);
  readonly crossplane = this.actor(PERSONAS.crossplane);
  /** `account.cloudformation` is the service. */
  readonly cfn = this.actor(PERSONAS.cloudformation);
  readonly person = this.actor(PERSONAS.person);
  readonly responder = this.actor(PERSONAS.responder);
  readonly ci = this.actor(PERSONAS.ci);
  readonly intercept = this.gateway.intercept.bind(this.gateway);
  /** The stack that `outputs`, `bucket`, `queue` and `alerts` are of. */
  deployed: Deployed | undefined;

  /** Creates or updates the stack. Its sweep runs when time next passes. */
  async deploy(settings: SettingsInput = {}): Promise<void> {
    this.deployed = deploy(await synthesize(settings), this);
  }

  actor(persona: Persona): Actor {
    return new Actor(persona, this);
  }

  /** Makes a group, by default with Terraform, and waits until its rules are the known good. */
  async group(spec: GroupSpec = {}, by = this.actor(PERSONAS.provisioner)): Promise<Group> {
    const group = await by.create(spec);
    await this.settle();
    return group;
  }

  seed(spec: Parameters<typeof Group.seed>[1] = {}): Group {
    return Group.seed(this.ec2.groups, spec);
  }

  /** Invokes the control function as the operator. Its error is thrown, with `errorType` as the name. */
  async control<Action extends keyof Answers>(
    payload: { action: Action } & Record<string, unknown>,
  ): Promise<Answers[Action]> {
    const input = { FunctionName: this.outputs.ControlFunctionName, Payload: JSON.stringify(payload) };
    const call = { service: 'lambda', action: 'Invoke', input, identity: OPERATOR, userAgent: '' } as const;
    const { Payload = '', FunctionError } = (await this.gateway.call(call)) as InvokeResult;
    const answer = JSON.parse(Payload);
    if (FunctionError) throw Object.assign(new Error(answer.errorMessage), { name: answer.errorType });
    return answer;
  }

  hold(match: Match, options?: Parameters<typeof holdRequest>[2]): Hold {
    return holdRequest(this.gateway, match, options);
  }

  alerts(): Alert[] {
    return this.#published.map(({ bodyFor }) => JSON.parse(bodyFor('sqs')));
  }

  emails(): { subject: string; body: string }[] {
    return this.#published.map(({ subject = '', bodyFor }) => ({ subject, body: bodyFor('email') }));
  }

  requests(match: Match = {}): Request[] {
    return this.gateway.log.filter((request) => matches(match, request));
  }

  /** The guardrail's own attempts to change a group. */
  writes(): Request[] {
    return this.requests({ who: /^(guard|sweep|control)$/, service: 'ec2', action: WRITE_ACTION });
  }

  logs(who?: string): string[] {
    const invocations = this.lambda.invocations.filter((one) => !who || one.who === who);
    return invocations.flatMap(({ log }) => log.split('\n').filter(Boolean));
  }

  /** Empties the lists of alerts, requests, events and invocations. */
  forget(): void {
    const events = [this.events, ...this.events.buses.values()].map(({ log }) => log);
    for (const list of [this.sns.published, this.gateway.log, this.lambda.invocations, ...events]) list.length = 0;
  }

  get outputs(): Record<string, string> {
    return this.#stack.outputs;
  }

  /** The guardrail's objects, by key. */
  get bucket(): Map<string, string> {
    return this.s3.bucket(this.outputs.SnapshotBucketName ?? this.outputs.HubBucketName ?? '');
  }

  /** Of the alert topic. */
  get subscriptions(): Subscription[] {
    return this.sns.topics.get(this.outputs.AlertTopicArn ?? '') ?? [];
  }

  get queue(): Queue {
    const { name, queue } = this.#stack;
    if (!queue) throw new Error(`${name} feeds no function from a queue.`);
    return queue;
  }

  deadLetters(): string[] {
    return this.#stack.deadLetterQueues.flatMap(({ messages }) => messages.map(({ body }) => body));
  }

  /** The variables that point an SDK or another process here, as the operator or as `identity`. */
  environment(identity = OPERATOR): Record<string, string> {
    const { account, region } = this.place;
    const accessKey = `LOCAL${identity.who.toUpperCase().replace(/\W/g, '')}${account === ACCOUNT ? '' : account}`;
    this.sts.identities.set(accessKey, { ...identity, account });
    return { AWS_ACCESS_KEY_ID: accessKey, AWS_SECRET_ACCESS_KEY: 'local', ...localEnvironment(this.endpoint, region) };
  }

  /** For an SDK client in this process. */
  clientConfig(identity?: Identity): {
    endpoint: string;
    region: string;
    credentials: { accessKeyId: string; secretAccessKey: string };
  } {
    const { AWS_REGION: region = '', AWS_ACCESS_KEY_ID: accessKeyId = '' } = this.environment(identity);
    return { endpoint: this.endpoint, region, credentials: { accessKeyId, secretAccessKey: 'local' } };
  }

  /** The hub's account may also be a member, whose own topic carries the same alerts. */
  get #published(): Notification[] {
    const own = this.deployed?.outputs.AlertTopicArn;
    return this.sns.published.filter(({ topicArn }) => !own || topicArn === own || !this.sns.topics.has(topicArn));
  }

  get #stack(): Deployed {
    if (!this.deployed) throw new Error('The stack is not deployed. Call account.deploy() first.');
    return this.deployed;
  }
}

/** An account with the stack deployed, its first sweep done, and nothing in its lists. */
export async function startAccount(options: AccountOptions = {}): Promise<Account> {
  const account = new Account(new Partition(await takeHost(), options.startAt ?? Date.now()));
  if (options.trail !== false) account.cloudtrail.trails.push({ name: 'management-events', logging: true });
  if (options.deploy !== false) {
    await account.deploy(options.settings);
    if (options.subscriber !== false) account.subscriptions.push({ deliver: () => {} });
    await account.advance(0);
    const error = account.lambda.invocations.find(({ who }) => who === 'sweep')?.result?.error;
    if (error) throw new Error(`The first sweep failed: ${error.trace?.join('\n') ?? error.errorMessage}`);
    account.forget();
  }
  if (options.realTime) account.clock.run();
  return account;
}
