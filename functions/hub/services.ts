import type { HubContext } from '../../core/hub/trouble.js';
import type { Organization } from '../../core/policy/organization.js';
import type { Inbox } from '../aws/queue.js';
import type { Subscriptions } from '../ports.js';
import { contextOf, type Publishing } from '../services.js';

export interface HubServices extends Publishing {
  partition: string;
  organization: Organization;
  inbox: Inbox;
  subscriptions: Subscriptions;
  /** The active accounts of the units, and of the units below them, but for the management account. */
  accounts(): Promise<string[]>;
}

export function hubContextOf(services: HubServices): HubContext {
  return { ...contextOf(services), partition: services.partition };
}
