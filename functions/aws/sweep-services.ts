import type { SweepServices } from '../services.js';
import type { Deployment } from './deployment.js';
import { awsForwarding } from './forwarding.js';
import { awsServices } from './services.js';
import { awsSubscriptions } from './subscriptions.js';
import { awsTrails } from './trails.js';

export function awsSweepServices(deployment: Deployment): SweepServices {
  return {
    ...awsServices(deployment),
    version: deployment.version,
    trails: awsTrails(deployment),
    subscriptions: awsSubscriptions(deployment),
    forwarding: awsForwarding(deployment),
  };
}
