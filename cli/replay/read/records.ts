import { unwrap } from '../../../core/trail/envelope.js';
import { MalformedEvent, WATCHED_CALLS } from '../../../core/trail/parse.js';
import { isRecord, textOf } from '../../check/read/values.js';

/** What is needed of every record, whichever service it is about. */
export interface LogRecord {
  account?: string;
  region?: string;
  /** Not a number if the record has no time. */
  at: number;
  /** The record or event itself, unless its name shows that it changes no security group. */
  whole?: unknown;
}

const WATCHED = new Set(WATCHED_CALLS);

export function isWatched(eventName: unknown): boolean {
  return WATCHED.has(eventName as string);
}

/** Of a CloudTrail record, an EventBridge event or an SNS notification. */
export function logRecordOf(value: unknown): LogRecord {
  try {
    const { record, account, region } = unwrap(value) ?? {};
    if (!isRecord(record)) return { at: Number.NaN };
    // Older records have no recipientAccountId.
    const caller = isRecord(record.userIdentity) ? record.userIdentity.accountId : undefined;
    return {
      account: account ?? textOf(record.recipientAccountId) ?? textOf(caller),
      region: region ?? textOf(record.awsRegion),
      at: Date.parse(textOf(record.eventTime) ?? ''),
      whole: isWatched(record.eventName) ? value : undefined,
    };
  } catch (error) {
    if (!(error instanceof MalformedEvent)) throw error;
    return { at: Number.NaN, whole: value };
  }
}

/** Of one of the `Events` that LookupEvents gives. */
export function lookedUpRecordOf(event: unknown): LogRecord {
  const { CloudTrailEvent: text, EventName: eventName } = isRecord(event) ? event : ({} as Record<string, unknown>);
  try {
    return logRecordOf(JSON.parse(String(text)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return logRecordOf({ eventName });
  }
}
