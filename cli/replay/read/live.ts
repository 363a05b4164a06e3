import { EC2Client } from '@aws-sdk/client-ec2';
import type { Past } from '../../../core/replay/past.js';
import { DAY, MINUTE } from '../../../core/time.js';
import type { Clock } from '../../../functions/ports.js';
import { awsAccess } from '../../account-access.js';
import { badInput } from '../../failure.js';
import { callerIdentity } from '../../identity.js';
import type { Terminal } from '../../terminal.js';
import { timeText } from '../../text/times.js';
import { liveGroups, liveInUse, livePrefixLists, liveVpcs } from './live-region.js';
import { lookUpCalls } from './lookup-events.js';
import { Tally } from './tally.js';

interface LiveOptions {
  profile?: string;
  region?: string;
  since?: number;
}

const KEPT = 90 * DAY;
/** A call usually takes five minutes to show in a lookup, and AWS promises no limit. */
const LATENESS = 15 * MINUTE;

/**
 * Lists the groups first, and then looks up the calls until that moment. A change made while this runs is therefore in
 * neither, and the calls before it have had the most time to arrive. Throws `Failure`.
 */
export async function readLive(
  options: LiveOptions,
  terminal: Pick<Terminal, 'progress'>,
  clock: Clock,
): Promise<Past> {
  const startedAt = clock.now();
  const asked = options.since ?? startedAt - KEPT;
  if (asked > startedAt) throw badInput('--since is in the future. Give a time within the last 90 days.');
  const access = await awsAccess(options);
  const scope = { account: (await callerIdentity(access)).split(':')[4] ?? '', region: access.region };

  terminal.progress('Listing the groups');
  const client = new EC2Client({ ...access, maxAttempts: 8 });
  const groups = await liveGroups(client);
  const listedAt = clock.now();
  const [inUse, vpcs] = [await liveInUse(client), await liveVpcs(client)];

  const tally = new Tally(scope);
  const range = { since: Math.max(asked, startedAt - KEPT), until: listedAt };
  for await (const { eventName, records } of lookUpCalls(access, range, terminal, clock)) {
    tally.add(records, `a page of ${eventName} events`);
  }
  const found = tally.of(scope);
  // The oldest calls expire while the lookup runs, so the last name's reach less far back than the first's.
  const since = Math.max(asked, clock.now() - KEPT);
  const calls = found.calls.filter(({ call }) => call.at >= since);
  const arrivedUntil = Math.max(listedAt - LATENESS, since);

  const rules = [...groups, ...calls.map(({ call }) => call)].flatMap((each) => each.rules);
  const prefixLists = await livePrefixLists(client, rules);
  // `--since 90d` was worked out a moment before this began.
  const isTooEarly = asked < startedAt - KEPT - MINUTE;
  const warnings = [...(isTooEarly ? [tooEarly(since)] : []), ...found.warnings, mayBeLate(arrivedUntil)];
  const until = Math.max(arrivedUntil, found.until);
  return { ...scope, ...found, calls, since, until, groups, listedAt, inUse, vpcs, prefixLists, warnings };
}

function tooEarly(since: number): string {
  return `CloudTrail's event history keeps 90 days, so this starts at ${timeText(since)}. To go further back, replay a trail's log files.`;
}

function mayBeLate(after: number): string {
  return `CloudTrail shows a call some minutes late. If a group was changed after ${timeText(after)}, its past may be wrong: run this again later.`;
}
