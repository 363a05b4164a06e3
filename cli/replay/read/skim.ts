import { parseJson } from '../../../files/json.js';
import { JSON_INPUT } from '../../../files/limits.js';
import { decodeText } from '../../../files/text.js';
import { isWatched, type LogRecord } from './records.js';

// CloudTrail writes its log files without white space, and each record's first fields in one order. Matching that takes
// a quarter of the time of parsing it. The pattern follows strings and braces, so a field inside a request, which any
// caller can fill, cannot pass for the record's own.

const START = '{"Records":[';
const END = ']}';
const DEEPEST = 12;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const PLAIN = String.raw`[^"\\]*`;
const BETWEEN = '[^"{}]*';

/** Any members of an object. With `*?`, as few as will do. */
function members(depth: number, repeat: '*' | '*?' = '*'): string {
  const object = depth > 0 ? String.raw`|\{${members(depth - 1)}\}` : '';
  return `${BETWEEN}(?:(?:${STRING}${object})${BETWEEN})${repeat}`;
}

const RECORD = new RegExp(
  String.raw`\{"eventVersion":"${PLAIN}","userIdentity":\{${members(DEEPEST)}\},"eventTime":"(${PLAIN})",` +
    `"eventSource":"${PLAIN}","eventName":"(${PLAIN})","awsRegion":"([a-z0-9-]+)"` +
    String.raw`${members(DEEPEST, '*?')}"recipientAccountId":"(\d+)"${members(DEEPEST)}\}`,
  'y',
);

/**
 * The records of a log file as CloudTrail delivers it, of which only the watched calls are parsed. Undefined for any
 * other text, such as a file that is cut short or laid out otherwise: that is for the parser to judge.
 */
export function skimLogFile(bytes: Buffer): LogRecord[] | undefined {
  if (bytes.toString('latin1', 0, START.length) !== START) return undefined;
  // A character for each byte: the pattern needs only ASCII, and decoding takes longer than matching.
  const text = bytes.toString('latin1');
  const records: LogRecord[] = [];
  try {
    for (RECORD.lastIndex = START.length; ; RECORD.lastIndex++) {
      const match = RECORD.exec(text);
      if (!match) return undefined;
      const whole = isWatched(match[2])
        ? parseJson(decodeText(bytes.subarray(match.index, RECORD.lastIndex)), JSON_INPUT)
        : undefined;
      records.push({ account: match[4], region: match[3], at: Date.parse(match[1] ?? ''), whole });
      if (text[RECORD.lastIndex] !== ',') return text.slice(RECORD.lastIndex).trimEnd() === END ? records : undefined;
    }
  } catch {
    // A watched record is not JSON in UTF-8, or a record is too large for the pattern's stack.
    return undefined;
  }
}
