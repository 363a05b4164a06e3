import type { Context } from 'aws-lambda';
import { awsChannelTest } from '../aws/channels-function.js';
import { readDeployment } from '../aws/deployment.js';
import { awsSweepServices } from '../aws/sweep-services.js';
import { control } from './control.js';

const deployment = readDeployment();
const services = { ...awsSweepServices(deployment), testChannels: awsChannelTest(deployment) };

export async function handler(payload: unknown, context: Context): Promise<object> {
  return control(services, payload, context.getRemainingTimeInMillis());
}
