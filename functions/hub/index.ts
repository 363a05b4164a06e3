import type { ScheduledEvent, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { asHubs } from '../../core/hub/relay.js';
import { awsBucket } from '../aws/bucket.js';
import { realClock } from '../aws/clock.js';
import { readSettings, readStack } from '../aws/deployment.js';
import { awsLog } from '../aws/log.js';
import { awsAccounts } from '../aws/organizations.js';
import { awsQueue, handleEvent } from '../aws/queue.js';
import { awsSubscriptions } from '../aws/subscriptions.js';
import { awsTopic } from '../aws/topic.js';
import { receive } from './receive.js';
import type { HubServices } from './services.js';
import { watch } from './watch.js';

const [stack, settings] = [readStack(), readSettings()];
const { account, region, partition } = stack;
const { organization } = settings;
if (!organization) throw new Error("The hub's settings have no organization. Deploy the stack again.");
const [queue, topic] = [awsQueue(stack), awsTopic(stack)];

const services: HubServices = {
  ...{ settings, organization, account, region, partition, queue },
  // It makes no call to EC2.
  ownRoles: { guard: '', control: '' },
  inbox: queue,
  bucket: awsBucket(stack),
  topic: { publish: (alert) => topic.publish(asHubs(alert)) },
  subscriptions: awsSubscriptions(stack),
  accounts: awsAccounts(region, organization),
  clock: realClock,
  log: awsLog(stack),
};

export async function handler(event: SQSEvent | ScheduledEvent): Promise<SQSBatchResponse | undefined> {
  if ('Records' in event) return handleEvent(event, (messages) => receive(services, messages));
  await watch(services);
}
