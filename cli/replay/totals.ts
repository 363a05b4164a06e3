import { counted } from '../../core/counted.js';
import type { Replay } from '../../core/replay/replay.js';
import { durationText } from '../text/durations.js';

// The totals, in the words that the text and the page share.

export function incidentsSentence({ incidents }: Replay): string {
  const restored = incidents.filter(({ result }) => result === 'restore');
  const partly = restored.filter((incident) => incident.partly).length;
  const inPart = partly > 0 ? ` (${partly} only in part)` : '';
  return `${counted(incidents.length, 'incident')}, of which it would have restored ${restored.length}${inPart}.`;
}

export function totalsSentences(replay: Replay): string[] {
  return [lossSentence(replay), neverBackSentence(replay), alertsSentence(replay)].filter((each) => each !== undefined);
}

function lossSentence({ lostSeconds, restoredSeconds }: Replay): string | undefined {
  if (lostSeconds === 0) return undefined;
  const part = restoredSeconds === 0 ? 'none' : restoredSeconds === lostSeconds ? 'all' : durationText(restoredSeconds);
  return `Traffic was really gone for ${durationText(lostSeconds)}. Its restores cover ${part} of that.`;
}

function neverBackSentence({ incidents }: Replay): string | undefined {
  const { length } = incidents.filter(({ outageEnd, lostSeconds }) => outageEnd === 'still-gone' && lostSeconds);
  if (length === 0) return undefined;
  return `In ${counted(length, 'incident')} the traffic never came back, and is counted until the logs end.`;
}

function alertsSentence({ alerts, alertsPerWeek }: Replay): string {
  const rate = alertsPerWeek === undefined || alerts === 0 ? '' : `, which is ${alertsPerWeek} a week`;
  return `It would have sent ${counted(alerts, 'alert')}${rate}.`;
}
