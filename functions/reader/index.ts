import type { Context } from 'aws-lambda';
import { readDeployment } from '../aws/deployment.js';
import { awsSweepServices } from '../aws/sweep-services.js';
import { answerPayload } from '../control/payload.js';
import { answerRead, requireRead } from '../control/reads.js';

const services = { ...awsSweepServices(readDeployment()), isReadOnly: true };

export function handler(payload: unknown, context: Context): Promise<object> {
  return answerPayload(services, payload, context.getRemainingTimeInMillis(), (request, timeLeft) =>
    answerRead(services, requireRead(request), timeLeft),
  );
}
