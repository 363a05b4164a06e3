import type { Alert } from '../../alerts/alert.js';
import type { Held, OpenDigest } from '../../model/held.js';
import { DAY } from '../../time.js';
import { blankAlert } from '../blank-alert.js';
import type { Context } from '../context.js';

// A digest is open for as long as one of its incidents is.

type Told = Pick<Alert, 'incidentId' | 'state' | 'ending'>;

/** News of an incident puts off its digest's expiry, as it does its own. Gives `held` back if no open digest lists it. */
export function withIncidentTold(held: Held, { incidentId, state, ending = 'fixed' }: Told, now: number): Held {
  const lists = ({ open }: OpenDigest): boolean => open.includes(incidentId);
  if (!held.digests.some(lists)) return held;
  const without = (digest: OpenDigest): OpenDigest => ({
    ...digest,
    open: digest.open.filter((id) => id !== incidentId),
    ending: ending === 'fixed' || digest.ending === 'expired' ? digest.ending : ending,
  });
  const after = (digest: OpenDigest): OpenDigest => (state === 'open' ? { ...digest, since: now } : without(digest));
  return { ...held, digests: held.digests.map((digest) => (lists(digest) ? after(digest) : digest)) };
}

/** The incidents that are open by their last entry. */
export function leftOpen(entries: readonly Partial<Told>[]): string[] {
  const states = new Map(entries.map(({ incidentId, state }) => [incidentId, state]));
  return [...states].flatMap(([incidentId, state]) => (incidentId && state === 'open' ? incidentId : []));
}

/** An incident whose record has vanished never tells its end, so a digest outlasts `incidentDays` by a day at most. */
export function endedDigests({ digests }: Held, { settings, now }: Context): OpenDigest[] {
  return digests.filter(({ open, since }) => open.length === 0 || now > since + (settings.incidentDays + 1) * DAY);
}

export function digestEnding({ incidentId, open, ending: told }: OpenDigest, context: Context): Alert {
  const ending = open.length > 0 ? 'expired' : told;
  const notes = [
    open.length > 0 ? 'The digest has expired.' : 'Every incident of the digest has ended.',
    ...(ending === 'fixed' ? [] : ['Not all of its incidents were fixed, so some traffic may still be blocked.']),
  ];
  return { ...blankAlert(context, 'resolved', incidentId), incidentId, ending, notes };
}
