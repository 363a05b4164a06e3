import type { Settings } from '../../../core/policy/settings.js';
import type { Inbox } from '../../../functions/aws/queue.js';
import type { Status } from '../../../functions/control/answers.js';
import { control } from '../../../functions/control/control.js';
import { handleBatch } from '../../../functions/guard/batch.js';
import type { ControlServices } from '../../../functions/services.js';
import { sweep } from '../../../functions/sweep/sweep.js';
import { ACCOUNT, principalArn, REGION } from '../../../sandbox/identity.js';
import type { ActOf, History } from '../history.js';
import {
  type Invocation,
  isAbout,
  NEVER,
  type Published,
  type Request,
  type Snapshot,
  type StatusSeen,
} from '../truth.js';
import { Account } from './account.js';
import { Objects } from './bucket.js';
import { CALLERS } from './callers.js';
import { alertText, Diary } from './diary.js';
import { ec2Port, type Send } from './ec2-port.js';
import { type Life, Wire } from './faults.js';
import { type Delivery, Queue } from './queue.js';
import { Scheduler, SECOND } from './scheduler.js';

const TIME_OUTS = { guard: 30 * SECOND, control: 120 * SECOND, sweep: 600 * SECOND };
const OVERDUE = 120 * SECOND;
const SPARE_INVOCATIONS = 400;
const INVOCATIONS_PER_CALL = 40;
const OWN_ROLES = { guard: principalArn(CALLERS.guard.persona), control: principalArn(CALLERS.control.persona) };
/** What a fault, a race or a request about a group that is gone may throw. Anything else is a crash. */
const EXPECTED =
  /^(Outage|Refused|LeaseOver|Overtaken|Busy|BadRequest):|Others kept writing|S3 did not take|was not stored|has still not been sent/;

type Services = ControlServices & { inbox: Inbox };

/** The real guard, sweep and control function, each invocation with its own connection to one simulated account. */
export class World {
  readonly scheduler: Scheduler;
  readonly diary: Diary;
  readonly wire: Wire;
  readonly queue: Queue;
  readonly account: Account;
  readonly alerts: Published[] = [];
  readonly requests: Request[] = [];
  readonly statuses: StatusSeen[] = [];
  readonly asInstalled: boolean;
  readonly crashes: string[] = [];
  /** Invocations and actors that have not ended. */
  busy = 0;
  ownEventDelays = (): number[] => [0];
  readonly #objects = new Objects();
  #invocations = 0;

  constructor(
    { timing, batchSize, asInstalled = false }: History,
    readonly settings: Settings,
  ) {
    this.asInstalled = asInstalled;
    this.scheduler = new Scheduler(timing);
    this.diary = new Diary(this.scheduler);
    this.wire = new Wire(this.scheduler, this.diary);
    this.queue = new Queue(this.scheduler, batchSize, (batch) => this.#guard(batch));
    this.account = new Account(this.scheduler, this.queue, this.diary);
  }

  get isQuiet(): boolean {
    return this.busy === 0 && this.queue.isEmpty;
  }

  sweep(): void {
    const { awaitingSweep } = this.account;
    this.#invoke({ who: 'sweep', batch: [] }, async (services, { startedAt }) => {
      const { outcome } = await sweep(services, { timeLeft: TIME_OUTS.sweep });
      this.diary.note(() => `sweep: ${outcome}`);
      for (const [group, from] of awaitingSweep) {
        if (outcome === 'swept' && from < startedAt) awaitingSweep.delete(group);
      }
      return true;
    });
  }

  /** By `incident`, the operator runs the command of the latest alert about the group, if there has been one. */
  restore(groupId: string, { of = 'group', keepExtra }: ActOf<'restore'>): void {
    const action = 'restore';
    const { incidentId } = this.alerts.findLast(({ alert }) => alert.groupId === groupId)?.alert ?? {};
    if (of === 'all-open') this.control({ action, keepExtra }, { action, allOpen: true, keepExtra });
    else
      this.control(
        { action, groupId, keepExtra },
        of === 'incident' && incidentId ? { action, incidentId, keepExtra } : undefined,
      );
  }

  /** `meant` is what the judge knows of the request. */
  control(
    meant: Omit<Request, 'at' | 'answeredAt'>,
    payload: { action: string; [field: string]: unknown } = meant,
  ): void {
    const request = { ...meant, at: this.scheduler.now, answeredAt: NEVER };
    this.requests.push(request);
    this.diary.note(() => `operator asks ${JSON.stringify(payload)}`);
    this.#invoke({ who: 'control', batch: [], request }, async (services) => {
      const answer = await control(services, payload, TIME_OUTS.control);
      request.answeredAt = this.scheduler.now;
      this.diary.note(() => `operator's ${payload.action}: ${'outcome' in answer && answer.outcome}`);
      return true;
    });
  }

  /** Takes no time and meets no fault, so that the answer is about one moment and the history goes on as it would have. */
  async askStatus(): Promise<void> {
    const at = this.scheduler.now;
    const invocation: Invocation = { who: 'control', batch: [], startedAt: at, succeededAt: at };
    const services = this.#services(invocation, 'status', async (effect) => effect.apply());
    try {
      const { open } = (await control(services, { action: 'status' }, TIME_OUTS.control)) as Status;
      const shown = open.map(({ groupId, groupName }) => groupName ?? groupId).join(', ');
      const openGroupIds = open.map(({ groupId }) => groupId);
      if (this.statuses.at(-1)?.openGroupIds.join() !== openGroupIds.join())
        this.diary.note(() => `status lists [${shown}]`);
      this.statuses.push({ at, openGroupIds });
    } catch (error) {
      this.#noteError('status', error);
    }
  }

  /** Messages have multiplied. The guard is not invoked any more, so that the history still ends. */
  get isFlooded(): boolean {
    const calls = this.account.groups.reduce((sum, group) => sum + group.calls.length, 0);
    return this.#invocations > SPARE_INVOCATIONS + INVOCATIONS_PER_CALL * calls;
  }

  #guard(messages: Delivery[]): void {
    if (this.isFlooded) return;
    const batch = messages.flatMap(({ call }) => call ?? []);
    for (const call of batch) call.handedAt = Math.min(call.handedAt, this.scheduler.now);
    this.#invoke({ who: 'guard', batch }, async (services) => {
      const failed = await handleBatch(services, messages);
      for (const { id, call } of messages.filter((message) => !failed.includes(message.id))) {
        this.queue.delete(id);
        if (call) call.knownAt = Math.min(call.knownAt, this.scheduler.now);
      }
      return failed.length === 0;
    });
  }

  #invoke(
    about: Pick<Invocation, 'who' | 'batch' | 'request'>,
    handler: (services: Services, invocation: Invocation) => Promise<boolean>,
  ): void {
    const { scheduler } = this;
    const invocation = { ...about, startedAt: scheduler.now, succeededAt: NEVER };
    const life: Life = {
      name: `${about.who}#${++this.#invocations}`,
      invocation,
      alive: true,
      kill: () => {
        if (!life.alive) return;
        life.alive = false;
        this.busy--;
        // Nothing invokes the control function again, so what it left undone waits until a sweep finds it overdue.
        if (!about.request || invocation.succeededAt < NEVER) return;
        for (const group of this.account.groups.filter((each) => isAbout(about.request, each))) {
          this.account.leaveToSweep(group, scheduler.now + OVERDUE);
        }
      },
    };
    this.busy++;
    scheduler.after(TIME_OUTS[about.who], () => {
      if (life.alive) this.diary.note(() => `${life.name} timed out`);
      life.kill();
    });
    const services = this.#services(invocation, life.name, (effect) => this.wire.call(life, effect));
    handler(services, invocation)
      .then(
        (succeeded) => {
          if (succeeded) invocation.succeededAt = scheduler.now;
        },
        (error) => this.#noteError(life.name, error),
      )
      .finally(life.kill);
  }

  #noteError(name: string, error: unknown): void {
    if (!EXPECTED.test(String(error))) this.crashes.push(`${name}: ${error instanceof Error ? error.stack : error}`);
    this.diary.note(() => `${name} failed: ${error}`);
  }

  #services(invocation: Invocation, name: string, send: Send): Services {
    const { scheduler, queue, account, diary } = this;
    const unrecorded = new Map<string, Snapshot[]>();
    const onPut = (key: string, body: string): (() => void) | undefined => {
      const taken = unrecorded.get(key) ?? [];
      if (unrecorded.delete(key)) return () => taken.map((snapshot) => Object.assign(snapshot, { isRecorded: true }));
      if (!key.startsWith('snapshots/')) return undefined;
      const { group, cause, rules } = JSON.parse(body);
      const snapshot = { at: scheduler.now, invocation, cause, rules, storedAt: NEVER, isRecorded: false };
      const recordKey = `groups/${group.id}.json`;
      unrecorded.set(recordKey, [...(unrecorded.get(recordKey) ?? []), snapshot]);
      account.groups.find(({ id }) => id === group.id)?.snapshots.push(snapshot);
      return () => {
        snapshot.storedAt = scheduler.now;
        diary.note(() => `${name} stores a ${cause} snapshot of ${group.name} with ${rules.length} rules`);
      };
    };
    const logError = (message: string, fields?: { error?: unknown }): void =>
      this.#noteError(name, fields?.error ?? message);
    return {
      settings: this.settings,
      account: ACCOUNT,
      region: REGION,
      ownRoles: OWN_ROLES,
      ec2: ec2Port(account, invocation, send, () => this.ownEventDelays()),
      bucket: this.#objects.port(send, onPut),
      queue: {
        send: (reminder, seconds) =>
          send({ port: 'queue.send', apply: () => queue.send(JSON.stringify(reminder), Math.min(900, seconds)) }),
      },
      // Nothing that the simulation judges depends on the ledger.
      ledger: { send: async () => {} },
      version: '0.0.0',
      inbox: {
        retryAfter: (handle, seconds) =>
          send({ port: 'queue.retryAfter', apply: () => queue.changeVisibility(handle, seconds) }),
        setAside: (body) =>
          send({
            port: 'queue.setAside',
            // While SNS is failing, a dead letter is how the guard raises its alarm.
            apply: () => {
              if (this.wire.met.some((fault) => fault.invocation === invocation)) diary.note(() => 'ALARM');
              else queue.deadLetters.push(body);
            },
          }),
      },
      topic: {
        publish: (alert) =>
          send({
            port: 'topic.publish',
            apply: () => {
              this.alerts.push({ at: scheduler.now, invocation, alert });
              diary.note(() => alertText(alert));
            },
          }),
      },
      trails: { status: async () => ({ logging: true, detail: 'The trail is logging.' }) },
      subscriptions: { topicArn: 'alerts', list: async () => [{ state: 'confirmed' }] },
      testChannels: async () => [],
      // The functions choose the length of a back-off with Math.random, which no seed would repeat.
      clock: { now: () => scheduler.now, sleep: () => scheduler.sleep(50 + scheduler.jitter(200)) },
      log: { info: () => {}, count: () => {}, warn: logError, error: logError },
    };
  }
}
