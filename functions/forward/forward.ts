import * as z from 'zod/mini';
import type { MemberReport } from '../../core/hub/messages.js';
import { type Notification, notificationSchema } from '../../core/model/channel-state.js';
import { isoTime, SECOND } from '../../core/time.js';
import type { StackInfo } from '../aws/deployment.js';
import type { Status } from '../control/answers.js';
import type { Clock, Log } from '../ports.js';
import { conditionOf, reportOf } from './reports.js';

/** What the hub did not take. */
interface Backlog {
  /** Some of its messages, or none if it is empty. */
  receive(): Promise<{ body: string; receiptHandle: string }[]>;
  delete(receiptHandle: string): Promise<void>;
}

export interface ForwardServices extends Pick<StackInfo, 'stackName' | 'region' | 'version'> {
  /** Throws unless the hub's bus has taken it. */
  tellHub(report: MemberReport): Promise<void>;
  status(): Promise<Status>;
  backlog: Backlog;
  clock: Clock;
  log: Log;
}

/** Lambda leaves the whole event in the backlog, and SNS may leave the bare message. */
const letterSchema = z.union([
  z.pipe(
    z.object({ Records: z.array(z.object({ Sns: notificationSchema })) }),
    z.transform(({ Records }) => Records.map(({ Sns }) => Sns)),
  ),
  z.pipe(
    notificationSchema,
    z.transform((notification) => [notification]),
  ),
]);

/** The time for one more message of the backlog, with every retry. */
const TO_SEND = 15 * SECOND;

/** If this throws, Lambda tries twice more, and then leaves the event in the backlog. */
export async function forward(services: ForwardServices, notification: Notification): Promise<void> {
  const report = reportOf(notification, services);
  if (report) await services.tellHub(report);
  else services.log.info('Not for the hub', { messageId: notification.MessageId });
}

/** After a sweep: says that the install works and what is open, and then sends what the hub missed. */
export async function heartbeat(services: ForwardServices, deadline: number): Promise<void> {
  const { region, version, clock, log } = services;
  const time = isoTime(clock.now());
  const condition = await services
    .status()
    .then(conditionOf, (error) => void log.error('Could not read the status', { error }));
  try {
    await services.tellHub({ 'detail-type': 'Heartbeat', detail: { region, time, version, condition } });
    await drain(services, deadline);
  } catch (error) {
    // The next sweep brings a newer heartbeat, so this one is not kept.
    log.error('Could not reach the hub', { error });
  }
}

async function drain(services: ForwardServices, deadline: number): Promise<void> {
  const { backlog, clock } = services;
  const hasTime = (): boolean => clock.now() < deadline - TO_SEND;
  while (hasTime()) {
    const letters = await backlog.receive();
    if (letters.length === 0) return;
    for (const { body, receiptHandle } of letters) {
      if (!hasTime()) return;
      // Anything else is the event of a heartbeat that timed out.
      for (const notification of letterSchema.safeParse(JSON.parse(body)).data ?? [])
        await forward(services, notification);
      await backlog.delete(receiptHandle);
    }
  }
}
