import { counted } from '../../core/counted.js';
import type { Replay } from '../../core/replay/replay.js';
import { durationText } from '../text/durations.js';

// The totals, in the words that the text and the page share.

export function incidentsSentence(replay: Replay): string {
  const { incidents } = replay;
  if (incidents.length === 0 && hasUnknown(replay)) return 'No incident in the part of the past that is known.';
  const restored = incidents.filter(({ result }) => result === 'restore');
  const partly = restored.filter((incident) => incident.partly).length;
  const inPart = partly > 0 ? ` (${partly} only in part)` : '';
  return `${hasUnknown(replay) ? 'At least ' : ''}${counted(incidents.length, 'incident')}, of which it would have restored ${restored.length}${inPart}.`;
}

export function totalsSentences(replay: Replay): string[] {
  return [lossSentence(replay), neverBackSentence(replay), alertsSentence(replay), unknownSentence(replay)].filter(
    (each) => each !== undefined,
  );
}

export function hasUnknown({ unknown }: Replay): boolean {
  return unknown.length > 0;
}

function atLeast(replay: Replay): string {
  return hasUnknown(replay) ? 'at least ' : '';
}

function lossSentence(replay: Replay): string | undefined {
  const { lostSeconds, restoredSeconds } = replay;
  if (lostSeconds === 0) return undefined;
  const part = restoredSeconds === 0 ? 'none' : restoredSeconds === lostSeconds ? 'all' : durationText(restoredSeconds);
  return `Traffic was really gone for ${atLeast(replay)}${durationText(lostSeconds)}. Its restores cover ${part} of that.`;
}

function neverBackSentence({ incidents }: Replay): string | undefined {
  const { length } = incidents.filter(({ outageEnd, lostSeconds }) => outageEnd === 'still-gone' && lostSeconds);
  if (length === 0) return undefined;
  return `In ${counted(length, 'incident')} the traffic never came back, and is counted until the logs end.`;
}

function alertsSentence(replay: Replay): string | undefined {
  const { alerts, alertsPerWeek } = replay;
  if (alerts === 0 && hasUnknown(replay)) return undefined;
  const rate = alertsPerWeek === undefined || alerts === 0 ? '' : `, which is ${alertsPerWeek} a week`;
  return `It would have sent ${atLeast(replay)}${counted(alerts, 'alert')}${rate}.`;
}

function unknownSentence(replay: Replay): string | undefined {
  const { changedGroups, unknownGroups } = replay;
  if (!hasUnknown(replay)) return undefined;
  const whose = unknownGroups > 0 ? ` of ${unknownGroups} of ${counted(changedGroups, 'changed group')}` : '';
  return `Part of the past${whose} is unknown, and is not in these totals.`;
}
