import {
  CloudTrailClient,
  LookupEventsCommand,
  type LookupEventsCommandInput,
  type LookupEventsCommandOutput,
} from '@aws-sdk/client-cloudtrail';
import { backoffUntil, MINUTE, SECOND } from '../../../core/time.js';
import { WATCHED_CALLS } from '../../../core/trail/parse.js';
import type { SdkError } from '../../../functions/aws/sdk-error.js';
import type { Clock } from '../../../functions/ports.js';
import { type AwsAccess, needing } from '../../aws-access.js';
import type { Terminal } from '../../terminal.js';
import { type LogRecord, lookedUpRecordOf } from './records.js';

interface LookedUpPage {
  eventName: string;
  records: LogRecord[];
}

const PAGE_SIZE = 50;
/** CloudTrail allows two requests a second. The rest is room for one of them to be slow on its way. */
const BETWEEN_REQUESTS = 550;
const LONGEST_WAIT = 15 * SECOND;
/** Every tool in the account shares the limit, and one of them may be busy for minutes. */
const PATIENCE_IF_THROTTLED = 10 * MINUTE;
const PATIENCE_IF_BROKEN = 5 * SECOND;
const STEP = 'Looking up events';

/** The watched calls between two times, one page after another. Throws `Failure`. */
export async function* lookUpCalls(
  access: AwsAccess,
  { since, until }: { since: number; until: number },
  terminal: Pick<Terminal, 'progress'>,
  clock: Clock,
): AsyncGenerator<LookedUpPage> {
  const lookUp = pacedLookup(access, clock, () => terminal.progress(STEP, '(throttled by CloudTrail, waiting)'));
  const range = { StartTime: new Date(since), EndTime: new Date(until), MaxResults: PAGE_SIZE };
  let found = 0;
  for (const [index, eventName] of WATCHED_CALLS.entries()) {
    const LookupAttributes = [{ AttributeKey: 'EventName' as const, AttributeValue: eventName }];
    let NextToken: string | undefined;
    do {
      terminal.progress(STEP, `${found} found, ${index + 1} of ${WATCHED_CALLS.length}: ${eventName}`);
      const page = await needing('cloudtrail:LookupEvents', lookUp({ ...range, LookupAttributes, NextToken }));
      const records = (page.Events ?? []).map(lookedUpRecordOf);
      found += records.length;
      yield { eventName, records };
      NextToken = page.NextToken;
    } while (NextToken);
  }
}

function pacedLookup(
  access: AwsAccess,
  clock: Clock,
  onThrottled: () => void,
): (input: LookupEventsCommandInput) => Promise<LookupEventsCommandOutput> {
  // The SDK's own retries come within milliseconds, and would break the limit.
  const client = new CloudTrailClient({ ...access, maxAttempts: 1 });
  let nextAt = 0;
  return async (input) => {
    let failingSince: number | undefined;
    for (;;) {
      if (nextAt > clock.now()) await clock.sleep(nextAt - clock.now());
      nextAt = clock.now() + BETWEEN_REQUESTS;
      try {
        return await client.send(new LookupEventsCommand(input));
      } catch (error) {
        const patience = patienceFor(error as SdkError);
        failingSince ??= clock.now();
        if (clock.now() - failingSince >= patience) throw error;
        if (patience === PATIENCE_IF_THROTTLED) onThrottled();
        nextAt = backoffUntil(failingSince, clock.now(), LONGEST_WAIT);
      }
    }
  };
}

function patienceFor({ name, $metadata }: SdkError): number {
  if (name === 'ThrottlingException') return PATIENCE_IF_THROTTLED;
  const status = $metadata?.httpStatusCode ?? 0;
  return status >= 400 && status < 500 ? 0 : PATIENCE_IF_BROKEN;
}
