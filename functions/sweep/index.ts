import type { Context } from 'aws-lambda';
import { readDeployment } from '../aws/deployment.js';
import { awsServices } from '../aws/services.js';
import { awsSubscriptions } from '../aws/subscriptions.js';
import { awsTrails } from '../aws/trails.js';
import { sweep } from './sweep.js';
import type { Swept } from './swept.js';

const deployment = readDeployment();
const services = {
  ...awsServices(deployment),
  trails: awsTrails(deployment),
  subscriptions: awsSubscriptions(deployment),
};

export async function handler(_event: unknown, context: Context): Promise<Swept> {
  return sweep(services, { timeLeft: context.getRemainingTimeInMillis() });
}
