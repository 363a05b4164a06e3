import { awsBucket } from '../aws/bucket.js';
import { realClock } from '../aws/clock.js';
import { readSettings, readStack } from '../aws/deployment.js';
import { awsSubscriptions } from '../aws/subscriptions.js';
import { awsUndelivered } from '../aws/undelivered.js';
import { type Overview, type OverviewServices, overview } from './overview.js';

const stack = readStack();
const services: OverviewServices = {
  settings: readSettings(),
  version: stack.version,
  bucket: awsBucket(stack),
  subscriptions: awsSubscriptions(stack),
  deadLetters: awsUndelivered(stack.region, stack.deadLetterQueueUrl),
  clock: realClock,
};

export function handler(payload: unknown): Promise<Overview> {
  return overview(services, payload);
}
