import type { Context } from 'aws-lambda';
import { readDeployment } from '../aws/deployment.js';
import { awsSweepServices } from '../aws/sweep-services.js';
import { sweep } from './sweep.js';
import type { Swept } from './swept.js';

const services = awsSweepServices(readDeployment());

export async function handler(_event: unknown, context: Context): Promise<Swept> {
  return sweep(services, { timeLeft: context.getRemainingTimeInMillis() });
}
