import type { Alert, Ending } from '../alerts/alert.js';
import { clockTime } from '../alerts/story.js';
import { blankAlert } from '../decide/blank-alert.js';
import type { Context } from '../decide/context.js';
import { hash } from '../rules/fingerprint.js';
import type { InstallRecord, Trouble } from './install-record.js';
import type { AlarmChange, Member, OpenIncident } from './messages.js';
import { about } from './relay.js';

// The hub's own alerts about one install.

export interface HubContext extends Context {
  partition: string;
}

const ALARMS = new Map([
  [
    'DeadLettersAlarm',
    "It gave up on an event, or cannot send an alert or write its ledger, so a change may have gone unjudged or untold. Find the error in its functions' logs, and fix it. Run a sweep, then purge its dead-letter queue to clear the alarm.",
  ],
  [
    'QueueAgeAlarm',
    "It is not keeping up with its queue, so restores and alerts are late. Look for errors in the guard function's log, for Lambda throttling, and for a disabled SQS trigger.",
  ],
  [
    'SecurityHubDeliveryAlarm',
    'A finding did not reach Security Hub. Its status shows why. Mend that, then purge the queue SecurityHubDeadLetters to clear the alarm.',
  ],
]);

export function alarmAlert({ name, isRaised, time }: AlarmChange, member: Member, context: HubContext): Alert {
  const incidentId = `alarm-${hash(`${member.account} ${member.region} ${name}`)}`;
  const install = `the install in ${placeText(member)}`;
  if (!isRaised)
    return { ...ending(incidentId, 'fixed', member, context), time, notes: [`${name} of ${install} has cleared.`] };
  const notes = [`${name} of ${install} is raised.`, ALARMS.get(name) ?? "Read the alarm's description in CloudWatch."];
  return { ...opening(incidentId, member, context), time, trouble: 'alarm', notes };
}

export function troubleAlert({ kind, incidentId }: Trouble, record: InstallRecord, context: HubContext): Alert {
  const alert = { ...opening(incidentId, record, context), trouble: kind };
  if (!record.heartbeat) {
    const notes = [
      `No install has reported from ${placeText(record)}.`,
      'The account is in a unit that is to be watched. Until it has an install, nothing there is restored or alerted.',
    ];
    return { ...alert, severity: 'warning', notes };
  }
  const notes = [
    `The install in ${placeText(record)} has fallen silent.`,
    `Its last heartbeat was at ${clockTime(record.heartbeat.time)}. It may be broken or deleted, or unable to reach the hub. An outage there may go unrestored and untold.`,
  ];
  return { ...alert, notes };
}

export function reportsAgain({ incidentId }: Trouble, member: Member, context: HubContext): Alert {
  return {
    ...ending(incidentId, 'fixed', member, context),
    notes: [`The install in ${placeText(member)} is reporting.`],
  };
}

/** An install that is gone will never tell the end of its incidents. */
export function leftBehind(
  { incidentId, groupId = null, groupName }: Partial<OpenIncident> & { incidentId: string },
  member: Member,
  context: HubContext,
): Alert {
  const notes = [`The install in ${placeText(member)} that reported this is gone. What was wrong may still be.`];
  return { ...ending(incidentId, 'expired', member, context), groupId, groupName, notes };
}

export function unheardStart(incident: OpenIncident, member: Member, context: HubContext): Alert {
  const { incidentId, groupId, groupName, severity, checks } = incident;
  const notes = [
    `${groupId} has an open incident whose alert has not reached the hub.`,
    `The install's heartbeat lists it, for ${checks.join(', ') || 'no check'}.`,
  ];
  return { ...opening(incidentId, member, context), groupId, groupName, severity, trouble: 'unheard', notes };
}

export function unheardEnd(incident: OpenIncident, member: Member, context: HubContext): Alert {
  const notes = [
    'The install no longer lists this incident, and has not said how it ended. If it has started afresh, what was wrong may still be.',
  ];
  return { ...leftBehind(incident, member, context), notes };
}

function opening(incidentId: string, member: Member, context: HubContext): Alert {
  const blank = blankAlert(context, 'alerted', incidentId);
  return { ...blank, ...about(member, context.partition), incidentId, state: 'open', severity: 'critical' };
}

function ending(incidentId: string, how: Ending, member: Member, context: HubContext): Alert {
  return {
    ...blankAlert(context, 'resolved', incidentId),
    ...about(member, context.partition),
    incidentId,
    ending: how,
  };
}

function placeText({ account, region }: Member): string {
  return `${account}, ${region}`;
}
