import { type Account, startAccount } from '../account.js';
import { principalArn } from '../identity.js';
import { PERSONAS } from '../personas.js';

/** AWS gives no figure for CloudTrail's delivery, so the demo has to pick one. */
export const EVENT_DELAY_SECONDS = 2;

export async function startDemoAccount(startAt?: number): Promise<Account> {
  const account = await startAccount({ settings: { trustedCallers: [principalArn(PERSONAS.responder)] }, startAt });
  account.events.delays = () => [EVENT_DELAY_SECONDS];
  return account;
}
