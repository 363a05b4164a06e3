import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import { alertEntry, callEntry, unexplainedEntries } from '../../core/ledger/entries.js';
import type { Entry } from '../../core/ledger/entry.js';
import type { WatchedCall } from '../../core/trail/call.js';
import type { Inbox, Message } from '../aws/queue.js';
import type { Ec2 } from '../ports.js';
import type { Services } from '../services.js';
import { readAlert } from '../store/incidents.js';
import { enter } from '../store/ledger.js';
import { ifUnreadable, S3_CONCURRENCY } from '../store/objects.js';
import { readRecord } from '../store/records.js';
import { readMessage } from './message.js';

interface LedgerServices extends Pick<Services, 'account' | 'region' | 'ownRoles' | 'bucket' | 'clock' | 'log'> {
  ec2: Pick<Ec2, 'groupIdByName'>;
  inbox: Pick<Inbox, 'setAside'>;
}

interface Task {
  message: Message;
  groupId: string | null;
  entries: Entry[];
}

/** A message is tried for days. At this attempt, a copy in the dead letters raises the alarm. */
const ALARM_AT = 5;

/** Enters what the messages say. Gives the ids of those that must come again. */
export async function enterBatch(services: LedgerServices, messages: readonly Message[]): Promise<string[]> {
  const failed: Message[] = [];
  const retryLater =
    (concerned: Message[]) =>
    (error: unknown): [] => {
      services.log.error('Will try again', { error, messageIds: concerned.map(({ id }) => id) });
      failed.push(...concerned);
      return [];
    };
  const all = { concurrency: S3_CONCURRENCY };
  const tasks = await pMap(messages, (message) => tasksOf(services, message).catch(retryLater([message])), all);
  await pMap(
    groupBy(tasks.flat(), ({ groupId }) => groupId),
    ([groupId, some]) =>
      enterForGroup(
        services,
        groupId,
        some.flatMap(({ entries }) => entries),
      ).catch(retryLater(some.map(({ message }) => message))),
    all,
  );
  const overdue = failed.find(({ receives }) => receives === ALARM_AT);
  if (overdue) await services.inbox.setAside(overdue.body, 'The ledger cannot store this, and is still trying.');
  return failed.map(({ id }) => id);
}

async function tasksOf(services: LedgerServices, message: Message): Promise<Task[]> {
  const content = readMessage(message.body);
  const skip = (why: string): [] => {
    services.log.warn('Not entered', { messageId: message.id, why });
    return [];
  };
  if ('kind' in content) return skip(content.why);
  if ('call' in content) {
    const { account = services.account, region = services.region } = content;
    if (account !== services.account || region !== services.region)
      return skip('It is from another account or region.');
    const groupId = await groupIdOf(services, content);
    return [{ message, groupId, entries: [callEntry(content, groupId, services)] }];
  }
  if (content.type === 'unexplained') return [{ message, groupId: content.groupId, entries: [] }];
  const alert = await readAlert(services, content.incidentId, content.file);
  if (!alert) return skip('The alert has been deleted.');
  return [{ message, groupId: alert.groupId, entries: [alertEntry(alert, content.file)] }];
}

async function groupIdOf({ ec2 }: LedgerServices, { group, call }: WatchedCall): Promise<string | null> {
  if ('id' in group) return group.id;
  // After a Delete, a group that has the name is another one.
  if ('unknown' in group || (call.kind === 'delete' && call.result === 'ok')) return null;
  return (await ec2.groupIdByName(group.name)) ?? null;
}

/** The group's record has its name, and the changes that no event explains. */
async function enterForGroup(services: LedgerServices, groupId: string | null, entries: Entry[]): Promise<void> {
  const stored = groupId ? await readRecord(services, groupId).catch(ifUnreadable(undefined)) : undefined;
  const unexplained = stored ? unexplainedEntries(stored.value, services, services.clock.now()) : [];
  const name = stored?.value.group?.name;
  await enter(
    services,
    [...entries, ...unexplained].map((entry) => ({ ...entry, groupName: entry.groupName ?? name })),
  );
}
