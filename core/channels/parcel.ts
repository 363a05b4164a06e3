import type { Alert, Outcome, State } from '../alerts/alert.js';
import { shareSteps } from '../alerts/digest-steps.js';
import { alertOutline, type Outline } from '../alerts/outline.js';
import { plainText } from '../alerts/plain-text.js';
import { leavesTrafficBlocked, openEntries, subjectCount } from '../alerts/standing.js';
import { clockTime } from '../alerts/story.js';
import { counted } from '../counted.js';
import type { Heard, Notification } from '../model/channel-state.js';
import { worstOf } from '../policy/severity.js';
import { type Alarm, alarmOutline } from './alarm.js';
import type { Due } from './due.js';
import { isAfterEnd, isOpen } from './memory.js';
import type { News } from './news.js';

// A delivery with its content, ready for a channel to render.

export interface Parcel {
  key: string;
  state?: State;
  outline: Outline;
  /** An emoji for the headline. */
  sign: string;
  /** Of a digest, only what is for this destination. */
  alert?: Alert;
  /** When the incident first opened here, and its severity when it was last said to be open. */
  opened?: Heard['opened'];
}

const SIGNS: Record<Outcome | Alarm['NewStateValue'], string> = {
  restored: '🟢',
  'partly-restored': '🟠',
  alerted: '🔴',
  failed: '🚨',
  resolved: '✅',
  digest: '📋',
  operator: '🔧',
  ALARM: '🚨',
  OK: '✅',
  INSUFFICIENT_DATA: '❔',
};

export function parcelOf(news: News, delivery: Due, heard: Heard | undefined): Parcel {
  const { key, state, time } = delivery;
  const parcel = { key, state, opened: heard?.opened, ...contentOf(news, delivery) };
  const hasEnded = state === 'open' && !isAfterEnd(time, heard) && !isOpen(heard);
  const hasReopened = state === 'closed' && isOpen(heard) && (heard?.opened?.at ?? 0) > time;
  if (!hasEnded && !hasReopened) return parcel;
  const lines = [`This message comes late. What it is about has ${hasEnded ? 'closed' : 'opened again'} since.`];
  const sections = [{ title: 'Out of date', lines, omitted: 0 }, ...parcel.outline.sections];
  return { ...parcel, sign: '🕓', outline: { ...parcel.outline, sections } };
}

function contentOf(
  { alert: whole, alarm, notification }: News,
  delivery: Due,
): Pick<Parcel, 'outline' | 'sign' | 'alert'> {
  if (alarm) return { outline: alarmOutline(alarm), sign: SIGNS[alarm.NewStateValue] };
  if (!whole) return { outline: textOutline(notification), sign: '💬' };
  const alert = partOf(whole, delivery);
  const [, partition = ''] = notification.TopicArn.split(':');
  return { outline: alertOutline(alert, partition), sign: signOf(alert), alert };
}

function partOf(alert: Alert, { share, entry }: Due): Alert {
  const { digest, ...rest } = alert;
  if (!digest) return alert;
  const only = digest.groups[entry ?? -1];
  if (only) {
    const { incidentId = '', state = 'open', severity = 'warning', outcome = 'alerted', time = alert.time } = only;
    const told = { incidentId, state, severity, outcome, time, groupId: only.groupId || null, notes: only.notes ?? [] };
    return { ...rest, ...only, ...told, nextSteps: undefined, cut: undefined };
  }
  if (!share) return alert;
  const groups = share.flatMap((position) => digest.groups[position] ?? []);
  const total = subjectCount(groups);
  const shared: Alert = {
    ...rest,
    state: openEntries(groups).length > 0 ? 'open' : 'closed',
    severity: worstOf(groups.flatMap(({ severity }) => severity ?? [])),
    notes: [...alert.notes, `This is your route's share of a digest about ${counted(digest.total, 'group')}.`],
    digest: { ...digest, total, groups },
    cut: undefined,
  };
  return { ...shared, nextSteps: shareSteps(shared, groups) };
}

/** Nothing is green while it is open, or ended without a fix. */
function signOf(alert: Alert): string {
  const { outcome, state, ending } = alert;
  if (state === 'open' && outcome === 'digest') return SIGNS.alerted;
  const isUnfinished =
    leavesTrafficBlocked(alert) || ending === 'expired' || (state === 'open' && outcome === 'restored');
  return SIGNS[isUnfinished ? 'partly-restored' : outcome];
}

function textOutline({ Subject, Message, TopicArn, Timestamp }: Notification): Outline {
  const lines = Message.trim().split(/\r?\n/).map(plainText);
  return {
    headline: plainText(Subject || 'A message on the alert topic'),
    place: `${TopicArn}, ${clockTime(Timestamp)}`,
    sections: lines.some(Boolean) ? [{ title: 'Message', lines, omitted: 0 }] : [],
    steps: [],
    lists: [],
  };
}
