import {
  type InstallRecord,
  installRecordSchema,
  ownerSchema,
  type WatchState,
  watchStateSchema,
} from '../../core/hub/install-record.js';
import type { Member } from '../../core/hub/messages.js';
import type { Kind } from './format.js';
import { find, ifUnreadable, type Slot, type Storage, untilWritten, write } from './objects.js';

// What only a hub stores. Apart from `KINDS`, so that the guard's bundle does without their schemas.
export const HUB_KINDS = {
  install: { schema: installRecordSchema, migrations: [] },
  owner: { schema: ownerSchema, migrations: [] },
  watch: { schema: watchStateSchema, migrations: [] },
} satisfies Record<string, Kind<unknown>>;

export const INSTALLS = 'installs/';

export const WATCH_STATE: Slot<WatchState> = { key: 'state/watch.json', kind: HUB_KINDS.watch, initial: {} };

export function installKey({ account, region }: Member): string {
  return `${INSTALLS}${account}/${region}.json`;
}

export function installOf({ account, region }: Member, now: number): Slot<InstallRecord> {
  const initial = { account, region, since: now, told: [], doubts: [], outbox: [] };
  return { key: installKey(initial), kind: HUB_KINDS.install, initial };
}

export function memberIn(key: string): Member[] {
  const [, account, region] = /^installs\/(\d{12})\/([a-z0-9-]+)\.json$/.exec(key) ?? [];
  return account && region ? [{ account, region }] : [];
}

/** An incident's id belongs to the first member that uses it. */
export function claimId(storage: Storage, incidentId: string, member: Member): Promise<boolean> {
  const address = { key: `owners/${incidentId}.json`, kind: HUB_KINDS.owner };
  return untilWritten(storage, address.key, async () => {
    const owner = ((await find(storage, address)) ?? (await write(storage, address, member)))?.value;
    return owner && owner.account === member.account && owner.region === member.region;
  }).catch(ifUnreadable(false));
}
