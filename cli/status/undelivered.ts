import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import type { Undelivered } from '../../functions/ports.js';
import type { Colours } from '../terminal.js';
import { row } from '../text/row.js';

/** Nothing for an empty queue. `meaning` follows the number of its messages. */
export function undeliveredLines(
  label: string,
  { messages, queueUrl }: Undelivered,
  meaning: string,
  { red }: Colours,
): string[] {
  if (messages === 0) return [];
  const text =
    messages === null
      ? 'could not be counted, so alerts may lie undelivered in this queue:'
      : `${counted(messages, 'message')} ${meaning}`;
  return [row(label, red(text)), row('', plainText(queueUrl))];
}
