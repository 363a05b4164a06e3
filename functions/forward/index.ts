import type { Context, SNSEvent } from 'aws-lambda';
import { notificationSchema } from '../../core/model/channel-state.js';
import { realClock } from '../aws/clock.js';
import { readStack } from '../aws/deployment.js';
import { awsHubLink } from '../aws/hub-link.js';
import { awsLog } from '../aws/log.js';
import type { Swept } from '../sweep/swept.js';
import { type ForwardServices, forward, heartbeat } from './forward.js';

const stack = readStack();
const services: ForwardServices = { ...stack, ...awsHubLink(stack.region), clock: realClock, log: awsLog(stack) };

/** It gets the topic's messages, and the result of each scheduled sweep. */
export async function handler(event: SNSEvent | { responsePayload: Swept }, context: Context): Promise<void> {
  if ('Records' in event) {
    for (const { Sns } of event.Records) await forward(services, notificationSchema.parse(Sns));
  } else if (event.responsePayload.outcome === 'swept') {
    await heartbeat(services, Date.now() + context.getRemainingTimeInMillis());
  }
}
