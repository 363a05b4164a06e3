import pMap from 'p-map';
import type { InstallRecord, WatchState } from '../../core/hub/install-record.js';
import type { Member } from '../../core/hub/messages.js';
import { beginWatch, watched } from '../../core/hub/silence.js';
import { remindOfHeld } from '../act/publisher.js';
import { reportReadable, reportUnreadable } from '../act/unreadable.js';
import { INSTALLS, installKey, installOf, memberIn, WATCH_STATE } from '../store/installs.js';
import { type Address, find, read, S3_CONCURRENCY, update } from '../store/objects.js';
import { HELD } from '../store/shared.js';
import { watchEmails } from '../sweep/email-watch.js';
import { amend } from './records.js';
import { type HubServices, hubContextOf } from './services.js';

/**
 * Looks for installs that are silent or missing. Only a watch that knew the organization's accounts is counted, so the
 * hub's alarm says when it does not.
 */
export async function watch(services: HubServices): Promise<void> {
  const unreadable = (error: unknown): Promise<undefined> => reportUnreadable(services, error);
  const begun = await update(services, WATCH_STATE, (state) => beginWatch(state, hubContextOf(services))).catch(
    async (error) => {
      await unreadable(error);
      throw error;
    },
  );
  const { hearingSince } = begun.value;
  const stored = (await services.bucket.list(INSTALLS)).flatMap(({ key }) => memberIn(key));
  const { expected, listingError } = await expectedInstalls(services, stored);
  const [known, wanted] = [stored, expected].map((members) => new Set(members.map(installKey)));

  const watchInstall = async (member: Member): Promise<void> => {
    const key = installKey(member);
    const change = (record: InstallRecord): InstallRecord =>
      known?.has(key)
        ? watched(record, { isExpected: wanted?.has(key) ?? false, hearingSince }, hubContextOf(services))
        : { ...record };
    if ((await amend(services, member, change)).isRemoved) await services.bucket.delete(key);
  };
  const all = new Map([...stored, ...expected].map((member) => [installKey(member), member]));
  await pMap(all.values(), (member) => watchInstall(member).catch(unreadable), {
    concurrency: S3_CONCURRENCY,
    stopOnError: false,
  });

  const emails = await watchEmails(services, begun.value.emails).catch((error) => {
    services.log.warn('Could not report on the e-mail subscriptions', { error });
    return begun.value.emails;
  });
  const finish = (state: WatchState): WatchState => ({
    ...state,
    emails,
    listingError,
    finishedAt: listingError ? state.finishedAt : services.clock.now(),
  });
  await update(services, WATCH_STATE, finish, begun);
  await Promise.all([
    reportReadable(services, (key) => reread(services, key)),
    read(services, HELD).then(({ value }) => remindOfHeld(services, value), unreadable),
  ]);
  if (!listingError) services.log.count('Sweeps');
}

/** While the organization does not answer, the known installs are still expected. */
async function expectedInstalls(
  { accounts, organization, log }: HubServices,
  stored: Member[],
): Promise<{ expected: Member[]; listingError?: string }> {
  const { excludeAccounts, regions } = organization;
  const isWanted = ({ account, region }: Member): boolean =>
    !excludeAccounts.includes(account) && regions.includes(region);
  try {
    const all = (await accounts()).flatMap((account) => regions.map((region) => ({ account, region })));
    return { expected: all.filter(isWanted) };
  } catch (error) {
    log.error("Could not list the organization's accounts", { error });
    return { expected: stored.filter(isWanted), listingError: String(error) };
  }
}

async function reread(services: HubServices, key: string): Promise<unknown> {
  const installs = memberIn(key).map((member) => installOf(member, 0));
  const address: Address<unknown> | undefined = [HELD, WATCH_STATE, ...installs].find((each) => each.key === key);
  return address && find(services, address);
}
