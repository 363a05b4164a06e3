import { isRead } from '../../core/payloads/reads.js';
import type { Request } from '../../core/payloads/request.js';
import type { ControlServices } from '../services.js';
import { sweep } from '../sweep/sweep.js';
import { accept } from './accept.js';
import type { Answers } from './answers.js';
import { deployFailed } from './deploy-failed.js';
import { pause, resume } from './pause.js';
import { answerPayload } from './payload.js';
import { quarantine, release } from './quarantine.js';
import { answerRead } from './reads.js';
import { restore } from './restore.js';
import { testAlert } from './test-alert.js';

export function control(services: ControlServices, payload: unknown, timeLeft: number): Promise<object> {
  return answerPayload(services, payload, timeLeft, (request, time) => answer(services, request, time));
}

function answer(services: ControlServices, request: Request, timeLeft: number): Promise<Answers[Request['action']]> {
  if (isRead(request)) return answerRead(services, request, timeLeft);
  switch (request.action) {
    case 'restore':
      return restore(services, request, timeLeft);
    case 'accept':
      return accept(services, request, timeLeft);
    case 'deploy-failed':
      return deployFailed(services, request);
    case 'quarantine':
      return quarantine(services, request);
    case 'release':
      return release(services, request);
    case 'pause':
      return pause(services, request);
    case 'resume':
      return resume(services, request);
    case 'sweep':
      return sweep(services, { timeLeft, digest: request.digest });
    case 'test-alert':
      return testAlert(services, request);
  }
}
