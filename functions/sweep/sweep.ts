import { noteDeploy } from '../../core/decide/deploys.js';
import { requireOwnRecords, type SweepState } from '../../core/model/sweep-state.js';
import { DAY } from '../../core/time.js';
import { announceAbandonedPauses } from '../act/announce-pauses.js';
import { publish, remindOfHeld } from '../act/publisher.js';
import { reportReadable, reportUnreadable } from '../act/unreadable.js';
import { contextOf, type SweepServices } from '../services.js';
import { read, update } from '../store/objects.js';
import { recordIndex } from '../store/record-index.js';
import { HELD, SWEEP_STATE } from '../store/shared.js';
import { catchingUp } from './catch-up.js';
import { compareGroups } from './compare.js';
import { Digest } from './digest.js';
import { watchEmails } from './email-watch.js';
import type { Swept } from './swept.js';
import { watchTrail } from './trail-watch.js';

/** The share of its time after which a sweep starts no new page, so that it can still store what it did. */
const WORKING_SHARE = 0.7;

/** Takes the first snapshots, and catches what no event announced. It changes no group: that is left to the guard. */
export async function sweep(services: SweepServices, options: { timeLeft: number; digest?: boolean }): Promise<Swept> {
  const now = services.clock.now();
  const lease = { holder: crypto.randomUUID(), until: now + options.timeLeft };
  const home = { account: services.account, region: services.region };
  const take = (state: SweepState): SweepState => {
    requireOwnRecords(state, home);
    if (state.lease && state.lease.until > now) return state;
    const deployed = noteDeploy(state.deployed, services.version, contextOf(services));
    return { ...state, home, lease, deployed, firstStartedAt: state.firstStartedAt ?? now };
  };
  const stored = await update(services, SWEEP_STATE, take).catch(async (error) => {
    await reportUnreadable(services, error);
    throw error;
  });
  if (stored.value.lease?.holder !== lease.holder)
    return { outcome: 'busy', groups: 0, firstSnapshots: 0, queued: 0, digestSent: false };

  const state = { ...stored.value };
  try {
    await announceDeploys(services, state).catch((error) =>
      services.log.error('A later sweep announces it', { error }),
    );
    state.noTrail = await watchTrail(services, state.noTrail).catch((error) => {
      services.log.error('Could not report on the trail', { error });
      return state.noTrail;
    });
    state.emails = await watchEmails(services, state.emails).catch((error) => {
      services.log.warn('Could not report on the e-mail subscriptions', { error });
      return state.emails;
    });
    const swept = await sweepGroups(services, state, now + options.timeLeft * WORKING_SHARE, options.digest ?? false);
    services.log.info('Swept', { ...swept });
    return swept;
  } finally {
    const release = (latest: SweepState): SweepState =>
      latest.lease?.holder === lease.holder ? { ...state, lease: undefined } : latest;
    await update(services, SWEEP_STATE, release, stored);
  }
}

async function announceDeploys(services: SweepServices, state: SweepState): Promise<void> {
  for (const alert of state.deployed?.outbox ?? []) {
    await publish(services, alert);
    state.deployed &&= { ...state.deployed, outbox: state.deployed.outbox.slice(1) };
  }
}

async function sweepGroups(
  services: SweepServices,
  state: SweepState,
  deadline: number,
  wantsDigest: boolean,
): Promise<Swept> {
  const unreadable = (error: unknown): Promise<undefined> => reportUnreadable(services, error);
  const startedAt = services.clock.now();
  const isFirst = state.finishedAt === undefined;
  // Tagging a rule raises none of our events and does not show in the cheap listing, so tags are compared once a day.
  const thorough = !isFirst && startedAt >= (state.thoroughAt ?? 0) + DAY;
  const digest = isFirst || wantsDigest ? new Digest(services, await services.ec2.dualStackVpcs()) : undefined;

  const records = await recordIndex(services);
  for (const error of records.unreadable) await unreadable(error);
  const { finished, ...counts } = await catchingUp(services, state, deadline, () =>
    compareGroups(services, records, { isFirst, thorough, deadline, digest }).finally(records.saveIndex),
  );
  // A day's thorough comparison that ran out of time must not keep every later sweep from finishing.
  if (isFirst || thorough) state.thoroughAt = startedAt;
  if (!finished) return { outcome: 'unfinished', ...counts, digestSent: false };

  await digest?.send(records, isFirst ? state.firstStartedAt : undefined);
  state.finishedAt = services.clock.now();
  await Promise.all([
    announceAbandonedPauses(services).catch(unreadable),
    reportReadable(services),
    read(services, HELD).then(({ value }) => remindOfHeld(services, value), unreadable),
  ]);
  services.log.count('Sweeps');
  return { outcome: 'swept', ...counts, digestSent: digest !== undefined };
}
