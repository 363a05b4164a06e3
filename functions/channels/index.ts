import type { Context, SNSEvent, SQSEvent } from 'aws-lambda';
import type { ChannelResult, ChannelTest } from '../../core/channels/channel-test.js';
import { notificationSchema } from '../../core/model/channel-state.js';
import { destinationsOf } from '../../core/policy/routes.js';
import { SECOND } from '../../core/time.js';
import { awsBucket } from '../aws/bucket.js';
import { realClock } from '../aws/clock.js';
import { deadLettersVariable, readSettings, readStack, variable } from '../aws/deployment.js';
import { awsFindings } from '../aws/findings.js';
import { awsLog } from '../aws/log.js';
import { awsQueue } from '../aws/queue.js';
import { awsSecrets } from '../aws/secrets.js';
import { pagerDuty } from './pagerduty.js';
import { receive, runJob } from './receive.js';
import { securityHub } from './security-hub.js';
import type { ChannelServices } from './services.js';
import { slack } from './slack/slack.js';
import { teams } from './teams/teams.js';
import { testChannels } from './test-channels.js';

const deployment = readStack();
const { account, region, stackName } = deployment;
const destinations = destinationsOf(readSettings());
const queueUrl = variable('CHANNELS_QUEUE_URL');
const shared: Omit<ChannelServices, 'deadline'> = {
  account,
  region,
  stackName,
  destinations,
  channels: {
    slack,
    teams,
    pagerduty: pagerDuty,
    'security-hub': securityHub(deployment, awsFindings(deployment), realClock),
  },
  secret: awsSecrets(deployment),
  bucket: awsBucket(deployment),
  queue: awsQueue({ ...deployment, queueUrl }),
  setAside: (channel, body, why) =>
    awsQueue({ region, queueUrl, deadLetterQueueUrl: variable(deadLettersVariable(channel)) }).setAside(body, why),
  clock: realClock,
  log: awsLog(deployment),
  patience: 10 * SECOND,
};

export async function handler(
  event: SNSEvent | SQSEvent | ChannelTest,
  context: Context,
): Promise<ChannelResult[] | undefined> {
  const services = { ...shared, deadline: Date.now() + context.getRemainingTimeInMillis() };
  if ('test' in event) return testChannels(services, event, deployment.topicArn);
  for (const record of event.Records) {
    if ('Sns' in record) await receive(services, notificationSchema.parse(record.Sns));
    else await runJob(services, JSON.parse(record.body), record.attributes.ApproximateReceiveCount !== '1');
  }
}
