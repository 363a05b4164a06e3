/** A bug to plant: in `file`, the one occurrence of `from` becomes `to`. */
export interface Mutant {
  bug: string;
  file: string;
  from: string;
  to: string;
}

function withoutHold(hold: string): Mutant {
  return {
    bug: `ignores the hold ${hold}`,
    file: 'core/decide/holds.ts',
    from: 'inListOrder([...onAll, ...holdsOnRule(write, change)])',
    to: `inListOrder([...onAll, ...holdsOnRule(write, change)]).filter((hold) => hold !== '${hold}')`,
  };
}

/** Each breaks one row of the evidence that a restore needs. */
const WITHOUT_EVIDENCE: Mutant[] = [
  ...['maybe-deliberate', 'earlier-change', 'superseded', 'unvouched'].map(withoutHold),
  {
    bug: 'does not wait for the event of a change on the same ports',
    file: 'core/decide/holds.ts',
    from: ' || awaitsEvent(change)',
    to: '',
  },
  {
    bug: "takes another session's rejection for a failed replace",
    file: 'core/decide/evidence/failure.ts',
    from: "request.result !== 'ok' && sessionOf(request) === session",
    to: "request.result !== 'ok'",
  },
  {
    bug: 'takes a rejection that came minutes later for one run',
    file: 'core/decide/evidence/evidence.ts',
    from: 'policy.deploySettleSeconds * SECOND',
    to: 'policy.probationSeconds * SECOND',
  },
  {
    bug: 'does not count a deploy that was throttled and gave up',
    file: 'core/decide/evidence/failure.ts',
    from: "asking.has(request) && request.result !== 'denied'",
    to: "asking.has(request) && request.result === 'rejected'",
  },
  {
    bug: 'never restores a rule that it has once listed as left out',
    file: 'core/decide/evidence/evidence.ts',
    from: 'askedAgain && wasLeftOut(known)',
    to: 'false',
  },
  {
    bug: 'lets a denied Authorize earn a restore',
    file: 'core/decide/evidence/failure.ts',
    from: "asking.has(request) && request.result !== 'denied'",
    to: 'asking.has(request)',
  },
  {
    bug: 'knows a visitor only by the session',
    file: 'core/decide/evidence/intended.ts',
    from: 'if (isSingleAddress(rule.peer)) return',
    to: 'if (false) return',
  },
];

/** Each breaks a promise about what is told. */
const UNTOLD: Mutant[] = [
  {
    bug: 'never finds a failed swap',
    file: 'core/decide/evidence/evidence.ts',
    from: "kind === 'other'",
    to: 'false',
  },
  {
    bug: 'takes everyone for the owner of a rule',
    file: 'core/decide/checks/losses.ts',
    from: 'isOwner(call.caller, removal) &&',
    to: '',
  },
  {
    bug: 'forgets a removal when it leaves the known good',
    file: 'core/decide/known-good.ts',
    from: 'return incidentId || isRemembered ? removal : [];',
    to: 'return leavesAt > now ? removal : [];',
  },
  {
    bug: 'ends an incident without a word',
    file: 'core/decide/incidents/endings.ts',
    from: '[...record.outbox, ...resolved]',
    to: 'record.outbox',
  },
  {
    bug: 'never lets an incident expire',
    file: 'functions/sweep/compare.ts',
    from: ' || mayHaveEnded(entry, context)',
    to: '',
  },
  {
    bug: "lets an operator's plain restore add what needs force",
    file: 'core/decide/operator/orders.ts',
    from: 'force ? [] :',
    to: 'true ? [] :',
  },
];

export const MUTANTS: Mutant[] = [
  ...WITHOUT_EVIDENCE,
  ...UNTOLD,
  ...['alert-mode', 'paused', 'trusted-caller', 'unknown-caller', 'managed', 'repeated'].map(withoutHold),
  ...['deploy-removed', 'being-deleted', 'not-in-use', 'unsettled', 'sensitive-rule'].map(withoutHold),
  {
    bug: 'does not wait for a deploy to settle',
    file: 'core/decide/watch/schedule.ts',
    from: 'caller.tool ? deploySettleSeconds : settleSeconds',
    to: 'settleSeconds',
  },
  {
    bug: 'does not wait to see whether a throttled call is made good',
    file: 'core/trail/error-codes.ts',
    from: "result: 'throttled'",
    to: "result: 'rejected'",
  },
  {
    bug: 'restores the rule that a failed deploy meant to drop',
    file: 'core/decide/evidence/failure.ts',
    from: "asking.has(request) && request.result !== 'denied'",
    to: "request.result !== 'denied'",
  },
  {
    bug: 'restores rules without their descriptions',
    file: 'functions/act/rule-writer.ts',
    from: 'this.ec2.authorize(this.groupId, rules)',
    to: 'this.ec2.authorize(this.groupId, rules.map((rule) => ({ ...rule, description: undefined })))',
  },
  {
    bug: 'revokes old rules that a finding names',
    file: 'core/decide/checks/offences.ts',
    from: 'isNew(rule) && ',
    to: '',
  },
  {
    bug: 'revokes in spite of keepExtra',
    file: 'core/decide/operator/orders.ts',
    from: 'keepExtra ? [] :',
    to: 'false ? [] :',
  },
  {
    bug: 'resumes a restore without asking what happened since',
    file: 'functions/act/finish-work.ts',
    from: 'remainderOf(observation, record.restore, found)',
    to: 'record.restore',
  },
  {
    bug: 'drops an alert that SNS did not take',
    file: 'functions/act/outbox.ts',
    from: 'await publish(services, alert)',
    to: 'await publish(services, alert).catch(() => {})',
  },
  {
    bug: 'gives a repeated alert a new incidentId',
    file: 'functions/act/outbox.ts',
    from: 'await publish(services, alert)',
    to: "await publish(services, { ...alert, incidentId: 'inc-' + services.clock.now() })",
  },
  {
    bug: 'takes over work that is leased to another invocation',
    file: 'core/decide/watch/schedule.ts',
    from: 'if (isLeased(record, now)) return undefined;',
    to: "if (isLeased(record, now)) return 'work';",
  },
  {
    bug: 'lets an operator in while the guard holds the lease',
    file: 'core/model/record.ts',
    from: 'lease.until > now',
    to: 'false',
  },
  {
    bug: 'sends no reminder after a crash',
    file: 'core/decide/watch/reminder.ts',
    from: ' || news.redelivered',
    to: '',
  },
  {
    bug: 'takes an outage for a refusal',
    file: 'functions/act/rule-writer.ts',
    from: 'if (error instanceof Refused) return error;',
    to: "return error instanceof Refused ? error : new Refused('Outage');",
  },
  {
    bug: 'gives up on all rules when one is refused',
    file: 'core/decide/restore/refusals.ts',
    from: 'rules.length === 1 || DENIED.test(code)',
    to: 'true',
  },
  {
    bug: "takes its own events for somebody else's",
    file: 'core/decide/note-calls.ts',
    from: '!isOurs(call) && ',
    to: '',
  },
  {
    bug: 'goes ahead without a place in the breaker',
    file: 'functions/act/breaker.ts',
    from: 'return reserved;',
    to: 'return true;',
  },
  {
    bug: 'opens the breaker one group early',
    file: 'core/decide/breaker.ts',
    from: '.length >= settings',
    to: '.length + 1 >= settings',
  },
  {
    bug: 'sweeps past a changed group',
    file: 'functions/sweep/compare.ts',
    from: 'entry.outline !== outlineFingerprint(group.rules)',
    to: 'false',
  },
  {
    bug: 'rereads a deleted group for ever',
    file: 'core/decide/absence.ts',
    from: 'mayExist && mayBeLag(record, now)',
    to: 'true',
  },
];
