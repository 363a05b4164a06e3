import type { Alert } from '../../core/alerts/alert.js';
import { blankAlert } from '../../core/decide/blank-alert.js';
import { withChange, withoutPause, withPause } from '../../core/decide/pauses.js';
import type { Pause } from '../../core/model/pauses.js';
import { newRecord } from '../../core/model/record.js';
import type { RequestFor } from '../../core/payloads/request.js';
import { isoTime, MINUTE } from '../../core/time.js';
import { announcePauses } from '../act/announce-pauses.js';
import { contextOf, type Services } from '../services.js';
import { update } from '../store/objects.js';
import { PAUSES } from '../store/shared.js';
import type { PauseEntry, Pauses } from './answers.js';
import { observeGroup } from './group-access.js';

export async function pause(
  services: Services,
  { groupId, minutes, reason, operator: by }: RequestFor<'pause'>,
): Promise<Pauses> {
  // A mistyped id would leave the operator believing that a group is paused.
  const group = groupId ? (await observeGroup(services, newRecord(groupId))).group : undefined;
  const now = services.clock.now();
  const added = { groupId: groupId ?? null, from: now, until: now + minutes * MINUTE, reason };
  const until = isoTime(added.until);
  const note = `An operator paused restores for ${groupId ? 'this group' : 'every group'} until ${until}.`;
  const alert = {
    ...announcement(services, groupId, { action: 'pause', reason, by, until }, note),
    groupName: group?.name,
  };
  const pauses = await changePauses(services, alert, (before) => withPause(before, added));
  return { outcome: 'paused', pauses };
}

export async function resume(
  services: Services,
  { groupId, reason, operator: by }: RequestFor<'resume'>,
): Promise<Pauses> {
  const now = services.clock.now();
  const note = `An operator ended ${groupId ? "this group's pause" : 'every pause'}. What was revoked meanwhile is not restored.`;
  let outcome: Pauses['outcome'] = 'no-change';
  const pauses = await changePauses(
    services,
    announcement(services, groupId, { action: 'resume', reason, by }, note),
    (before) => {
      const after = withoutPause(before, groupId, now);
      if (after) outcome = 'resumed';
      return after;
    },
  );
  return { outcome, pauses };
}

export function pausesInForce(pauses: readonly Pause[], now: number): PauseEntry[] {
  return pauses
    .filter(({ until }) => until > now)
    .map(({ groupId, until, reason }) => ({ groupId, until: isoTime(until), reason }));
}

async function changePauses(
  services: Services,
  alert: Alert,
  change: (pauses: Pause[]) => Pause[] | undefined,
): Promise<PauseEntry[]> {
  const now = services.clock.now();
  const stored = await update(services, PAUSES, (list) => withChange(list, change, alert, now));
  const own = stored.value.outbox.filter(({ incidentId }) => incidentId === alert.incidentId);
  await announcePauses(services, own, stored).catch((error) =>
    services.log.error('A later sweep announces it', { error }),
  );
  return pausesInForce(stored.value.pauses, now);
}

function announcement(
  services: Services,
  groupId: string | undefined,
  operator: Alert['operator'],
  note: string,
): Alert {
  return {
    ...blankAlert(contextOf(services), 'operator', crypto.randomUUID()),
    groupId: groupId ?? null,
    operator,
    notes: [note],
  };
}
