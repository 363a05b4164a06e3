import { announcePauses } from '../act/announce-pauses.js';
import type { Alert } from '../alerts/alert.js';
import { blankAlert } from '../decide/blank-alert.js';
import { newRecord } from '../decide/record.js';
import { contextOf, type Services } from '../services.js';
import { update } from '../store/objects.js';
import { PAUSES, type PauseList } from '../store/pauses.js';
import { DAY, isoTime, MINUTE } from '../time.js';
import type { PauseEntry, Pauses } from './answers.js';
import { observeGroup } from './group-access.js';
import type { RequestFor } from './request.js';

type Pause = PauseList['pauses'][number];

/** A new pause replaces the one that the same group, or all groups, had. */
export async function pause(services: Services, { groupId, minutes, reason }: RequestFor<'pause'>): Promise<Pauses> {
  // A mistyped id would leave the operator believing that a group is paused.
  const group = groupId ? (await observeGroup(services, newRecord(groupId))).group : undefined;
  const now = services.clock.now();
  const added = { groupId: groupId ?? null, from: now, until: now + minutes * MINUTE, reason };
  const until = isoTime(added.until);
  const note = `An operator paused restores for ${groupId ? 'this group' : 'every group'} until ${until}.`;
  const alert = {
    ...announcement(services, groupId, { action: 'pause', reason, until }, note),
    groupName: group?.name,
  };
  const pauses = await changePauses(services, alert, (before) => [
    ...ended(before, (each) => each.groupId === added.groupId, now),
    added,
  ]);
  return { outcome: 'paused', pauses };
}

export async function resume(services: Services, { groupId, reason }: RequestFor<'resume'>): Promise<Pauses> {
  const now = services.clock.now();
  const note = `An operator ended ${groupId ? "this group's pause" : 'every pause'}. What was revoked meanwhile is not restored.`;
  const ends = (each: Pause): boolean => each.until > now && (!groupId || each.groupId === groupId);
  let outcome: Pauses['outcome'] = 'no-change';
  const pauses = await changePauses(
    services,
    announcement(services, groupId, { action: 'resume', reason }, note),
    (before) => {
      if (!before.some(ends)) return before;
      outcome = 'resumed';
      return ended(before, ends, now);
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
  change: (pauses: Pause[]) => Pause[],
): Promise<PauseEntry[]> {
  const now = services.clock.now();
  const isOwn = ({ incidentId }: Alert): boolean => incidentId === alert.incidentId;
  const stored = await update(services, PAUSES, (list) => {
    // A write whose answer was lost is in the list already.
    if (list.outbox.some(isOwn)) return list;
    const pauses = change(list.pauses);
    return pauses === list.pauses
      ? list
      : { pauses: pauses.filter(({ until }) => until > now - DAY), outbox: [...list.outbox, alert] };
  });
  const own = stored.value.outbox.filter(isOwn);
  await announcePauses(services, own, stored).catch((error) =>
    services.log.error('A later sweep announces it', { error }),
  );
  return pausesInForce(stored.value.pauses, now);
}

function ended(pauses: readonly Pause[], ends: (pause: Pause) => boolean, now: number): Pause[] {
  return pauses.map((each) => (ends(each) ? { ...each, until: Math.min(each.until, now) } : each));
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
