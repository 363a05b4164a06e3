import type { Stack } from 'aws-cdk-lib';
import { invokeLine } from '../../core/alerts/commands.js';
import { OVERVIEW_FUNCTION } from '../../core/hub-names.js';
import { controlFunctionName } from './functions.js';

/** What each alarm tells whoever is on call. */
export interface AlarmTexts {
  deadLetters: string;
  queueAge: string;
  missingSweep: string;
  /** The command that shows why a channel fails. */
  statusLine: string;
}

export function installAlarmTexts(stack: Stack): AlarmTexts {
  const sweepLine = invokeLine(stack.region, controlFunctionName(stack), { action: 'sweep' });
  return {
    deadLetters: `sg-guardrail gave up on an event or cannot send an alert or write its ledger, so a change to a security group may have gone unjudged or untold. Find the error in the guard, the ledger or the channels function's log, and fix it. Run a sweep, then purge the dead-letter queue to clear this alarm. To run a sweep: ${sweepLine}`,
    queueAge:
      "sg-guardrail is not keeping up with its queue, so restores and alerts are late. Look for errors in the guard function's log, for Lambda throttling, and for a disabled SQS trigger.",
    missingSweep: `No sg-guardrail sweep has finished lately, so changes that raise no event go unnoticed. On a new install this clears with the first sweep. Otherwise check the sweep function's log, and that its schedule rule is enabled. To run a sweep and see its error: ${sweepLine}`,
    statusLine: invokeLine(stack.region, controlFunctionName(stack), { action: 'status' }),
  };
}

export function hubAlarmTexts(stack: Stack): AlarmTexts {
  const statusLine = invokeLine(stack.region, OVERVIEW_FUNCTION, { action: 'status' });
  return {
    deadLetters: `The sg-guardrail hub gave up on a member's message or cannot send an alert, so an incident may have gone untold. Members still restore. Find the error in the hub or the channels function's log, and fix it. Then have one of the maintainers redrive the dead-letter queue, and purge what is malformed, to clear this alarm. To see what is open: ${statusLine}`,
    queueAge:
      "The sg-guardrail hub is not keeping up with its queue, so the members' alerts are late. Members still restore. Look for errors in the hub function's log, for Lambda throttling, and for a disabled SQS trigger.",
    missingSweep: `The sg-guardrail hub has not looked over its installs lately, so one that falls silent goes unnoticed. On a new hub this clears by itself. Otherwise check the hub function's log, and that its schedule rule is enabled. To see when it last looked: ${statusLine}`,
    statusLine,
  };
}
