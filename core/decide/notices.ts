import type { Alert } from '../alerts/alert.js';
import type { Restore } from '../model/record.js';
import type { SweepState } from '../model/sweep-state.js';
import { DAY, isoTime, MINUTE } from '../time.js';
import { blankAlert } from './blank-alert.js';
import type { Context } from './context.js';

// Messages about the guardrail itself: it cannot see, or it cannot finish.

const WARN_AFTER = 2 * MINUTE;

const URGENT = { state: 'open', severity: 'critical' } as const;

/** `subject` stands for this version of the object, so that the daily repeats are one incident. */
export function unreadableNotice(
  { key, message, groupId }: { key: string; message: string; groupId?: string },
  subject: string,
  context: Context,
): Alert {
  return {
    ...blankAlert(context, 'failed', subject),
    ...(isHistory(key) ? {} : URGENT),
    incidentId: `inc-${subject}`,
    groupId: groupId ?? null,
    notes: [message, consequence(key)],
  };
}

export function readableNotice(
  { key, groupId }: { key: string; groupId?: string },
  subject: string,
  context: Context,
): Alert {
  return {
    ...blankAlert(context, 'resolved', subject),
    incidentId: `inc-${subject}`,
    ending: 'fixed',
    groupId: groupId ?? null,
    notes: [`The stored object ${key} is readable again, or has been deleted.`],
  };
}

/** The guardrail watches and restores without these. */
function isHistory(key: string): boolean {
  return key.startsWith('snapshots/') || key.startsWith('incidents/');
}

function consequence(key: string): string {
  if (key.startsWith('groups/')) return 'Until it is readable again, this group is not watched.';
  if (key.startsWith('snapshots/')) return 'The known good and the other snapshots are not affected.';
  if (key.startsWith('incidents/')) return 'Other incidents, the known good and the snapshots are not affected.';
  if (key.startsWith('installs/'))
    return "Until it is readable again, this install's silence would go unnoticed. Its alerts are still told.";
  if (/pauses|breaker/.test(key)) return 'Until it is readable again, the guardrail alerts but restores nothing.';
  return 'Events are still handled, but sweeps and digests may be slow or missing until it is readable again.';
}

/** The outage goes on while we retry, so the operator hears of it without waiting for the end. */
export function slowRestoreNotice(restore: Restore | undefined, cause: string, now: number): Alert | undefined {
  if (!restore || restore.warned || now < restore.decidedAt + WARN_AFTER) return undefined;
  // Only the confirmation is left, and it may have been stored already. This notice must not come after its alert.
  if (restore.writtenAt !== undefined) return undefined;
  const note = `The restore keeps failing (${cause}). It is retried for an hour, or until you pause or accept the group.`;
  const { alert } = restore;
  return { ...alert, ...URGENT, outcome: 'failed', time: isoTime(now), notes: [note, ...alert.notes] };
}

/** Without a trail no event arrives, and nothing is ever restored. That is alerted once a day until it is fixed. */
export function trailNotice(
  { logging, detail }: { logging: boolean; detail: string },
  open: SweepState['noTrail'],
  context: Context,
): { alert?: Alert; open: SweepState['noTrail'] } {
  const blank = blankAlert(context, logging ? 'resolved' : 'alerted', 'no trail');
  const incidentId = open?.incidentId ?? blank.incidentId;
  if (logging) {
    const notes = ['A trail is logging write events again.', detail];
    return { alert: open && { ...blank, incidentId, ending: 'fixed', notes }, open: undefined };
  }
  if (open && open.alertedAt > context.now - DAY) return { open };
  const notes = [
    'No CloudTrail trail is logging write events in this region.',
    detail,
    'The guardrail gets no events, so it restores nothing and only notices changes at each sweep.',
  ];
  return {
    alert: { ...blank, ...URGENT, incidentId, noTrail: true, notes },
    open: { incidentId, alertedAt: context.now },
  };
}
