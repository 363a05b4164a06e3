import type { LedgerNews } from '../ports.js';
import type { Services } from '../services.js';
import { awsBucket } from './bucket.js';
import { realClock } from './clock.js';
import type { Deployment } from './deployment.js';
import { awsEc2 } from './ec2.js';
import { awsLog } from './log.js';
import { awsQueue, type Inbox } from './queue.js';
import { awsTopic } from './topic.js';

export function awsServices(deployment: Deployment): Services & { inbox: Inbox } {
  const { settings, account, region, ownRoles } = deployment;
  const queue = awsQueue(deployment);
  return {
    settings,
    account,
    region,
    ownRoles,
    ec2: awsEc2(deployment),
    bucket: awsBucket(deployment),
    queue,
    inbox: queue,
    ledger: awsQueue<LedgerNews>({ ...deployment, queueUrl: deployment.ledgerQueueUrl }),
    topic: awsTopic(deployment),
    clock: realClock,
    log: awsLog(deployment),
  };
}
