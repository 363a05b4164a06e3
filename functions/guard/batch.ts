import type { Received } from '../../core/decide/watch/reminder.js';
import { groupBy } from '../../core/group-by.js';
import { leaveToReminder, retrySoon } from '../act/retries.js';
import { sendHeld } from '../act/send-held.js';
import { reportUnreadable } from '../act/unreadable.js';
import type { Inbox, Message } from '../aws/queue.js';
import { BATCH_SIZE } from '../ports.js';
import type { Services } from '../services.js';
import { type Content, readMessage } from './message.js';
import { reconcileGroup } from './reconcile-group.js';

interface Task {
  message: Message;
  content: Content;
  /** Absent for the reminder of a digest. */
  groupId?: string;
}

const LONGEST_RETRY_SECONDS = 60;

/** Handles each group of a batch on its own, all at once. Gives the ids of the messages that must come again. */
export async function handleBatch(
  services: Services & { inbox: Inbox },
  messages: readonly Message[],
): Promise<string[]> {
  const failed: string[] = [];
  const attempt = async <Result>(concerned: Message[], work: () => Promise<Result>): Promise<Result | undefined> => {
    try {
      return await work().catch((error) => reportUnreadable(services, error));
    } catch (error) {
      failed.push(...concerned.map(({ id }) => id));
      await retrySoon(services, error, concerned, LONGEST_RETRY_SECONDS);
    }
  };

  const routed = await Promise.all(messages.map((message) => attempt([message], () => route(services, message))));
  const byGroup = groupBy(
    routed.flatMap((task) => task ?? []),
    ({ groupId }) => groupId,
  );
  await Promise.all(
    [...byGroup].map(([groupId, tasks]) => {
      const news = newsIn(tasks, messages.length >= BATCH_SIZE);
      const work = (): Promise<void> =>
        groupId === undefined ? sendHeld(services, news.redelivered) : reconcileGroup(services, groupId, news);
      const concerned = tasks.map(({ message }) => message);
      return attempt(concerned, () => work().catch((error) => leaveToReminder(services, error, concerned)));
    }),
  );
  return failed;
}

/** Says which group a message is about, or deals with one that is about none. */
async function route(services: Services & { inbox: Inbox }, message: Message): Promise<Task | undefined> {
  const { log, ec2, inbox, account, region } = services;
  const content = readMessage(message.body);
  const drop = (why: string): undefined => void log.info('Ignored an event', { messageId: message.id, why });
  if (content.kind === 'malformed') {
    log.error('Set aside a malformed message', { messageId: message.id, why: content.why });
    await inbox.setAside(message.body, content.why);
    return undefined;
  }
  if (content.kind === 'ignored') return drop(content.why);
  if (content.kind === 'reminder') {
    if (content.reminder.type === 'alert') return services.ledger.send(content.reminder, 0).then(() => undefined);
    return { message, content, groupId: content.reminder.type === 'look' ? content.reminder.groupId : undefined };
  }
  if ((content.account ?? account) !== account || (content.region ?? region) !== region) {
    return drop('It is from another account or region.');
  }
  if ('name' in content.group && content.call.kind === 'delete' && content.call.result === 'ok') {
    return drop('A group that has this name now is another one. The sweep finds the deleted one.');
  }
  const groupId = 'id' in content.group ? content.group.id : await ec2.groupIdByName(content.group.name);
  return groupId ? { message, content, groupId } : drop('The default VPC has no group of that name.');
}

function newsIn(tasks: readonly Task[], inBacklog: boolean): Received {
  const reminders = tasks.flatMap(({ content }) =>
    content.kind === 'reminder' && content.reminder.type === 'look' ? content.reminder : [],
  );
  return {
    calls: tasks.flatMap(({ content }) => (content.kind === 'call' ? content.call : [])),
    remindedOf: reminders.flatMap(({ dueAt }) => dueAt ?? []),
    readNow: reminders.some(({ dueAt }) => dueAt === undefined),
    redelivered: tasks.some(({ message }) => message.receives > 1),
    inBacklog,
  };
}
