import { basename } from 'node:path';
import { BadInput } from '../../../files/bad-input.js';
import { unzipped } from '../../../files/gzip.js';
import { JSON_INPUT } from '../../../files/limits.js';
import { decodeText, readBytes } from '../../../files/text.js';
import { documentsIn } from '../../check/read/document.js';
import { isRecord } from '../../check/read/values.js';
import { LISTING_KEYS, type Listing, listingOf } from './listing.js';
import { type LogRecord, logRecordOf, lookedUpRecordOf } from './records.js';
import { skimLogFile } from './skim.js';
import type { FoundFile } from './walk.js';

interface Logs {
  records: LogRecord[];
  /** A trail delivers every call. Whoever looks events up or downloads them chooses which. */
  mayBeFiltered: boolean;
  isOnePage?: boolean;
}

type Content = Logs | Listing;

const CONSOLE_CSV = /^[^\n{]*\bEvent time\b[^\n]*\bEvent name\b/;
/** An interrupted download has letters after its `.json.gz`. */
const JSON_NAME = /\.(nd)?json|(?<!\.tar)\.gz$/i;
const JSON_START = /^[\s[]*\{\s*"/;
const EVENT_KEYS = ['eventName', 'eventVersion', 'detail-type', 'TopicArn'];

const IS_CSV =
  "is the console's CSV, which leaves out the rules of each call. In Event history, choose Download events, then " +
  'Download as JSON.';
const WHAT_TO_GIVE =
  'Give replay CloudTrail log files, or the output of `aws cloudtrail lookup-events` ' +
  'and `aws ec2 describe-security-groups`, with --output json and without --query.';

/**
 * Tells the format from the content. A digest file gives nothing. Undefined for a stray file in a folder: one that is in
 * no known format, and that neither its name nor its start shows to be a damaged log. Throws `BadInput`.
 */
export function contentsOf({ path, isNamed }: FoundFile): Content[] | undefined {
  const isExpected = isNamed || JSON_NAME.test(basename(path));
  const file = unlessStray(isExpected, () => bytesAt(path));
  if (!file) return undefined;
  const mayBeFiltered = !file.wasZipped;
  const records = skimLogFile(file.bytes);
  if (records) return [{ records, mayBeFiltered }];
  const text = unlessStray(isExpected, () => decodeText(file.bytes));
  if (text === undefined) return undefined;
  const start = text.slice(0, 1000);
  if (CONSOLE_CSV.test(start)) throw new BadInput(IS_CSV);
  const values = unlessStray(isExpected || JSON_START.test(start), () => valuesIn(text));
  const known = values?.map((value) => recognised(value, path, mayBeFiltered));
  if (isNamed && known?.includes(undefined)) throw new BadInput(`is in no format that replay knows. ${WHAT_TO_GIVE}`);
  return known?.some(Boolean) ? known.flatMap((contents) => contents ?? []) : undefined;
}

function unlessStray<Value>(isExpected: boolean, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (isExpected || !(error instanceof BadInput)) throw error;
    return undefined;
  }
}

function bytesAt(path: string): { bytes: Buffer; wasZipped: boolean } {
  const stored = readBytes(path, JSON_INPUT);
  const bytes = unzipped(stored, JSON_INPUT);
  return { bytes, wasZipped: bytes !== stored };
}

function valuesIn(text: string): unknown[] {
  if (/^\s*[^\s{[]/.test(text)) throw new BadInput(`does not start as JSON does. ${WHAT_TO_GIVE}`);
  return Array.from(documentsIn(text), ({ value }) => value);
}

function recognised(value: unknown, path: string, mayBeFiltered: boolean): Content[] | undefined {
  const events = [value].flat();
  if (events.some(isEvent)) return [{ records: events.map(logRecordOf), mayBeFiltered: false }];
  if (!isRecord(value)) return undefined;
  const { Records, Events, NextToken } = value;
  if (Array.isArray(Records)) return [{ records: Records.map(logRecordOf), mayBeFiltered }];
  if (Array.isArray(Events)) {
    return [{ records: Events.map(lookedUpRecordOf), mayBeFiltered: true, isOnePage: Boolean(NextToken) }];
  }
  if (LISTING_KEYS.some((key) => value[key])) return [listingOf(value, path)];
  return 'digestStartTime' in value ? [] : undefined;
}

function isEvent(value: unknown): boolean {
  return isRecord(value) && EVENT_KEYS.some((key) => key in value);
}
