import type { LookupAttribute } from '@aws-sdk/client-cloudtrail';
import { AwsError } from '../aws-error.js';
import type { Clock } from '../clock.js';
import { throttled } from './service.js';

/** The fields that a lookup uses. A record has many more. */
export interface TrailRecord {
  eventID: string;
  eventTime: string;
  eventSource: string;
  eventName: string;
  readOnly: boolean;
  userIdentity: { arn: string };
}

/** Times are seconds since 1970, as on the wire. */
export interface Lookup {
  LookupAttributes?: LookupAttribute[];
  StartTime?: number;
  EndTime?: number;
  MaxResults?: number;
  NextToken?: string;
}

const KEPT_SECONDS = 90 * 86_400;
const LARGEST_PAGE = 50;
const REQUESTS_A_SECOND = 2;

function attributesOf(record: TrailRecord): Record<string, string | undefined> {
  return {
    EventId: record.eventID,
    EventName: record.eventName,
    EventSource: record.eventSource,
    ReadOnly: String(record.readOnly),
    Username: record.userIdentity.arn.split('/').at(-1),
  };
}

function secondsOf({ eventTime }: TrailRecord): number {
  return Date.parse(eventTime) / 1000;
}

function matcher([attribute, ...more]: LookupAttribute[]): (record: TrailRecord) => boolean {
  if (!attribute) return () => true;
  const { AttributeKey: key = '', AttributeValue: value } = attribute;
  if (more.length > 0 || !/^(EventId|EventName|EventSource|ReadOnly|Username)$/.test(key)) {
    throw new AwsError('InvalidLookupAttributesException', 'Give one attribute that the local account knows.');
  }
  return (record) => attributesOf(record)[key] === value;
}

/** What `LookupEvents` answers from. It needs no trail. */
export class EventHistory {
  /** Oldest first. */
  readonly records: TrailRecord[] = [];
  /** A lookup does not show a call until this long after it. */
  delaySeconds = 0;
  #admittedAt: number[] = [];

  constructor(private readonly clock: Clock) {}

  lookUp({ NextToken: token, MaxResults = LARGEST_PAGE, ...query }: Lookup): object {
    this.#admit();
    const { LookupAttributes = [], StartTime = 0, EndTime = Infinity } = query;
    if (EndTime < StartTime) throw new AwsError('InvalidTimeRangeException', 'The start is after the end.');
    if (MaxResults < 1 || MaxResults > LARGEST_PAGE) {
      throw new AwsError('InvalidMaxResultsException', `MaxResults must be from 1 to ${LARGEST_PAGE}.`);
    }
    const suffix = `-${Buffer.from(JSON.stringify([LookupAttributes, StartTime, EndTime])).toString('base64url')}`;
    const start = token === undefined ? this.records.length - 1 : Number.parseInt(token, 10);
    if (token !== undefined && token !== `${start}${suffix}`) {
      throw new AwsError('InvalidNextTokenException', 'The token is not of a request with these parameters.');
    }
    const matches = matcher(LookupAttributes);
    const now = this.clock.now() / 1000;
    const [from, to] = [Math.max(StartTime, now - KEPT_SECONDS), Math.min(EndTime, now - this.delaySeconds)];
    const Events: object[] = [];
    for (let position = start; position >= 0; position--) {
      const record = this.records[position];
      if (!record || !matches(record) || secondsOf(record) < from || secondsOf(record) > to) continue;
      if (Events.length === MaxResults) return { Events, NextToken: `${position}${suffix}` };
      Events.push({ ...attributesOf(record), EventTime: secondsOf(record), CloudTrailEvent: JSON.stringify(record) });
    }
    return { Events };
  }

  #admit(): void {
    const now = this.clock.now();
    this.#admittedAt = this.#admittedAt.filter((at) => at > now - 1000);
    if (this.#admittedAt.length >= REQUESTS_A_SECOND) throw throttled('cloudtrail');
    this.#admittedAt.push(now);
  }
}
