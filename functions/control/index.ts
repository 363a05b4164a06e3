import type { Context } from 'aws-lambda';
import { awsChannelTest } from '../aws/channels-function.js';
import { readDeployment } from '../aws/deployment.js';
import { awsServices } from '../aws/services.js';
import { awsSubscriptions } from '../aws/subscriptions.js';
import { awsTrails } from '../aws/trails.js';
import { control } from './control.js';

const deployment = readDeployment();
const services = {
  ...awsServices(deployment),
  trails: awsTrails(deployment),
  subscriptions: awsSubscriptions(deployment),
  testChannels: awsChannelTest(deployment),
};

export async function handler(payload: unknown, context: Context): Promise<object> {
  return control(services, payload, context.getRemainingTimeInMillis());
}
