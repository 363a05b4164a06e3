import { emailNotices } from '../../core/decide/suspended-emails.js';
import type { SweepState } from '../../core/model/sweep-state.js';
import { publish } from '../act/publisher.js';
import { contextOf, type Publishing, type SweepServices } from '../services.js';

/** Reports the e-mail addresses that have stopped getting alerts, and gives what the next sweep compares with. */
export async function watchEmails(
  services: Publishing & Pick<SweepServices, 'subscriptions'>,
  before: SweepState['emails'],
): Promise<SweepState['emails']> {
  const { subscriptions } = services;
  const { alerts, emails } = emailNotices(
    before,
    subscriptions.topicArn,
    await subscriptions.list(),
    contextOf(services),
  );
  for (const alert of alerts) await publish(services, alert);
  return emails;
}
