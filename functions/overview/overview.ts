import { pMapIterable } from 'p-map';
import * as z from 'zod/mini';
import { type InstallStatus, installStatus } from '../../core/hub/install-status.js';
import { longestSilence } from '../../core/hub/silence.js';
import { isoTime } from '../../core/time.js';
import type { Status } from '../control/answers.js';
import { failingChannels, subscriptionCount, suspendedEmails } from '../control/audience.js';
import type { Undelivered } from '../ports.js';
import type { SweepServices } from '../services.js';
import { INSTALLS, installOf, memberIn, WATCH_STATE } from '../store/installs.js';
import { find, ifUnreadable, S3_CONCURRENCY, tolerantReader } from '../store/objects.js';
import { HELD } from '../store/shared.js';

export interface Overview
  extends Pick<
    Status,
    'version' | 'subscriptions' | 'suspendedEmails' | 'failingChannels' | 'unreadable' | 'nextToken'
  > {
  /** When the hub last compared its installs with the organization's accounts. */
  lastWatch: string | null;
  /** False if that is too long ago. An account without an install may then be absent from the list. */
  isWatching: boolean;
  /** Why the organization's accounts could not be listed. */
  listingError?: string;
  /** What the hub gave up on, which may be members' alerts. */
  deadLetters: Undelivered;
  installs: InstallStatus[];
}

export interface OverviewServices
  extends Pick<SweepServices, 'settings' | 'version' | 'bucket' | 'clock' | 'subscriptions'> {
  deadLetters(): Promise<Undelivered>;
}

const requestSchema = z.strictObject({
  action: z.literal('status'),
  nextToken: z.optional(z.string().check(z.startsWith(INSTALLS))),
});

/** A page is closed at either size. The install that crosses it still fits in Lambda's 6 MB. */
const PAGE = { installs: 1000, bytes: 3_000_000 };

/** Every install, from the hub's bucket alone. */
export async function overview(services: OverviewServices, payload: unknown): Promise<Overview> {
  const request = requestSchema.safeParse(payload).data;
  if (!request) {
    const message = 'The overview takes only {"action":"status"}, and the nextToken of its last answer.';
    throw Object.assign(new Error(message), { name: 'BadRequest' });
  }
  const { settings, version, clock } = services;
  const unreadable: string[] = [];
  const readOrNote = tolerantReader(services, unreadable);
  const [state, subscriptions, failing, deadLetters, page] = await Promise.all([
    readOrNote(WATCH_STATE),
    subscriptionCount(services),
    failingChannels(services, readOrNote),
    services.deadLetters(),
    installsAfter(services, request.nextToken, unreadable),
    readOrNote(HELD),
  ]);
  const { finishedAt, listingError } = state;
  return {
    version,
    lastWatch: finishedAt ? isoTime(finishedAt) : null,
    isWatching: clock.now() - (finishedAt ?? 0) <= longestSilence(settings),
    listingError,
    subscriptions,
    suspendedEmails: suspendedEmails(state.emails),
    failingChannels: failing,
    deadLetters,
    unreadable,
    ...page,
  };
}

async function installsAfter(
  services: OverviewServices,
  after: string | undefined,
  unreadable: string[],
): Promise<Pick<Overview, 'installs' | 'nextToken'>> {
  const context = { settings: services.settings, now: services.clock.now() };
  const keys = (await services.bucket.list(INSTALLS, { after, limit: PAGE.installs })).map(({ key }) => key);
  const records = pMapIterable(
    keys.flatMap(memberIn).map((member) => installOf(member, context.now)),
    async (slot) => ({ key: slot.key, stored: await find(services, slot).catch(ifUnreadable(null)) }),
    { concurrency: S3_CONCURRENCY },
  );
  const installs: InstallStatus[] = [];
  let bytes = 0;
  for await (const { key, stored } of records) {
    if (stored === null) unreadable.push(key);
    if (!stored) continue;
    const install = installStatus(stored.value, context);
    installs.push(install);
    bytes += Buffer.byteLength(JSON.stringify(install));
    if (bytes > PAGE.bytes) return { installs, nextToken: key };
  }
  return { installs, nextToken: keys.length === PAGE.installs ? keys.at(-1) : undefined };
}
