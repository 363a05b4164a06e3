import * as z from 'zod/mini';
import { consoleLink } from '../alerts/console-link.js';
import type { Outline } from '../alerts/outline.js';
import { plainText, shortLine } from '../alerts/plain-text.js';
import { clockTime } from '../alerts/story.js';

/** What CloudWatch publishes when an alarm changes state. */
export const alarmSchema = z.object({
  AlarmName: z.string().check(z.minLength(1)),
  AlarmArn: z.optional(z.string()),
  AlarmDescription: z.nullish(z.string()),
  OldStateValue: z.optional(z.string()),
  NewStateValue: z.enum(['ALARM', 'OK', 'INSUFFICIENT_DATA']),
  NewStateReason: z.string(),
  StateChangeTime: z.string(),
});
export type Alarm = z.infer<typeof alarmSchema>;

const STATES = { ALARM: 'Alarm', OK: 'Alarm cleared', INSUFFICIENT_DATA: 'Alarm has no data' };

export function alarmOutline(alarm: Alarm): Outline {
  const { AlarmDescription, NewStateValue, NewStateReason, StateChangeTime } = alarm;
  const name = shortLine(alarm.AlarmName, 255);
  const [, partition = '', , region = '', account] = alarm.AlarmArn?.split(':') ?? [];
  const link = consoleLink(partition, region, 'cloudwatch', `alarmsV2:alarm/${encodeURIComponent(name)}`);
  const sections = [
    ['What it means', NewStateValue === 'ALARM' ? AlarmDescription : undefined],
    ['What CloudWatch saw', NewStateReason],
  ] as const;
  return {
    headline: `${STATES[NewStateValue]}: ${name}`,
    about: { label: name, link },
    place: plainText([account && `Account ${account}`, region, clockTime(StateChangeTime)].filter(Boolean).join(', ')),
    sections: sections.flatMap(([title, text]) =>
      text?.trim() ? [{ title, lines: [plainText(text)], omitted: 0 }] : [],
    ),
    steps: [],
    lists: [],
  };
}
