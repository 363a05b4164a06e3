import { judgeAbsence } from '../../core/decide/absence.js';
import { Lookups } from '../../core/decide/facts.js';
import { judge } from '../../core/decide/judge.js';
import { noteCalls } from '../../core/decide/note-calls.js';
import { observe } from '../../core/decide/observe.js';
import { conclude, concludeWithoutGroup } from '../../core/decide/restore/conclude.js';
import { isPremature, remainderOf } from '../../core/decide/restore/interrupted.js';
import { unwritten, withProgress } from '../../core/decide/restore/progress.js';
import { lastRules } from '../../core/decide/restore/revokes.js';
import { skip } from '../../core/decide/skipped.js';
import { whatIsDue } from '../../core/decide/watch/schedule.js';
import { scheduled, workFailed } from '../../core/decide/watch/timers.js';
import { rulesOf } from '../../core/model/known-rules.js';
import { newRecord } from '../../core/model/record.js';
import { among, without } from '../../core/rules/diff.js';
import { ruleKey } from '../../core/rules/rule.js';
import { SECOND } from '../../core/time.js';
import { callResult } from '../../core/trail/error-codes.js';
import { settingsOf } from '../policy/settings.js';
import { roleArn, rulesNamed, VPC_RANGES } from './cast.js';

const GROUP_ID = 'sg-0123abcd';
const EVENT_SECONDS = 2;
const MOST_TURNS = 5000;

/** One group, its record and a clock. The guard runs when an event arrives or the record is due, and at no other time. */
export class Scene {
  now = Date.parse('2027-01-04T09:00:00Z');
  record = newRecord(GROUP_ID);
  alerts = [];
  /** What the guardrail wrote to the group, by itself or for an operator. */
  added = [];
  revoked = [];
  #events = [];
  #ids = 0;

  /** `rules` are there at the first sweep. A step may change `facts`. */
  constructor({ rules = 'app web', settings = {}, facts = {} }) {
    this.settings = settingsOf({ trustedCallers: [roleArn('responder')], ...settings });
    this.facts = { name: 'db', inUse: true, pauses: [], breaker: 'closed', lists: {}, refused: '', ...facts };
    this.live = this.#withIds(rulesNamed(rules));
    this.#store(judge(this.observe(), { ...this.decisionFacts(), firstSweepDone: false }));
  }

  get context() {
    const ownRoles = { guard: roleArn('guard'), control: roleArn('control') };
    return { settings: this.settings, account: '111122223333', region: 'eu-west-1', ownRoles, now: this.now };
  }

  observe() {
    return observe(this.record, { id: GROUP_ID, name: this.facts.name, tags: {}, rules: this.live }, this.context);
  }

  decisionFacts() {
    const { inUse, pauses, breaker, lists } = this.facts;
    const lookups = new Lookups({ inUse, vpcRanges: VPC_RANGES, prefixLists: new Map(Object.entries(lists)) });
    return { pauses, breaker, firstSweepDone: true, lookups };
  }

  call(caller, kind, named, { error, from, late = EVENT_SECONDS }) {
    const rules = error ? named : this.#change(kind, named, from);
    const call = { id: `event-${++this.#ids}`, at: this.now, kind, caller, rules, ...callResult(error, '') };
    if (Number.isFinite(late)) this.#events.push({ call, arrivesAt: this.now + late * SECOND });
  }

  wait(seconds) {
    const until = this.now + seconds * SECOND;
    this.#runBefore(until);
    this.now = until;
  }

  /** Until no event is on its way and nothing is due. */
  rest() {
    this.#runBefore(Number.POSITIVE_INFINITY);
  }

  runGuard(readNow = false) {
    const calls = this.#events.filter(({ arrivesAt }) => arrivesAt <= this.now).map(({ call }) => call);
    this.#events = this.#events.filter(({ arrivesAt }) => arrivesAt > this.now);
    this.#store({ record: noteCalls(this.record, calls, this.context) });
    const due = whatIsDue(this.record, readNow, this.settings, this.now);
    if (due === 'work') this.#resume();
    else if (due && this.live) this.carryOut(judge(this.observe(), this.decisionFacts()));
    else if (due) this.#store({ record: judgeAbsence(this.record, this.context) });
  }

  carryOut(decision) {
    this.#store(decision);
    if (this.record.restore) this.#write(this.record.restore);
  }

  #runBefore(until) {
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const next = Math.min(this.record.watch.dueAt ?? until, ...this.#events.map(({ arrivesAt }) => arrivesAt));
      if (next >= until) return;
      this.now = Math.max(this.now, next);
      this.runGuard();
    }
    throw new Error('The record never comes to rest.');
  }

  #resume() {
    if (!this.live) return this.#store(concludeWithoutGroup(this.record, this.context));
    const restore = remainderOf(this.observe(), this.record.restore, this.decisionFacts());
    if (isPremature(restore, this.record.restore, this.now))
      return this.#store({ record: workFailed(this.record, this.now) });
    this.carryOut({ record: { ...this.record, restore } });
  }

  #write(restore) {
    const { add, revoke } = unwritten(restore, this.live);
    if (this.facts.writesFail && add.length + revoke.length > 0)
      return this.#store({ record: workFailed(this.record, this.now) });
    const refused = rulesNamed(this.facts.refused);
    const adding = without(add, refused);
    const skipped = [
      ...among(add, refused).map((rule) => skip(rule, 'add', 'rejected')),
      ...among(revoke, refused).map((rule) => skip(rule, 'revoke', 'rejected')),
      ...lastRules(restore, without(revoke, refused), this.live, adding),
    ];
    this.added.push(...this.#change('authorize', adding));
    this.revoked.push(...this.#change('revoke', without(revoke, rulesOf(skipped))));
    const written = { ...withProgress(restore, { written: adding.map(ruleKey), skipped }), writtenAt: this.now };
    this.#store(conclude({ ...this.record, restore: written }, this.live, this.context));
  }

  /** Gives the rules as the call's event names them. */
  #change(kind, named, from) {
    if (kind === 'delete') {
      this.live = undefined;
      return [];
    }
    const leaving = kind === 'revoke' ? named : from ? [from] : [];
    const entering = kind === 'revoke' ? [] : named;
    const left = among(this.live, leaving);
    if (left.length < leaving.length || among(this.live, entering).length > 0)
      throw new Error(`EC2 would reject this ${kind} of ${named.map(ruleKey)}.`);
    const entered = from ? [{ ...entering[0], id: left[0].id }] : this.#withIds(entering);
    this.live = [...without(this.live, left), ...entered];
    return kind === 'revoke' ? left : entered;
  }

  #withIds(rules) {
    return rules.map((rule) => ({ ...rule, id: `sgr-${++this.#ids}` }));
  }

  #store({ record }) {
    this.alerts.push(...record.outbox);
    this.record = scheduled({ ...record, outbox: [] }, this.settings, this.now);
  }
}
