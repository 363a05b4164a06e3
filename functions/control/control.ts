import { cutLists } from '../../core/alerts/cut-lists.js';
import { BadRequest, type Request, requestSchema } from '../../core/payloads/request.js';
import { describeProblems } from '../../core/policy/input-problems.js';
import { SECOND } from '../../core/time.js';
import { reportUnreadable } from '../act/unreadable.js';
import type { ControlServices } from '../services.js';
import { sweep } from '../sweep/sweep.js';
import { accept } from './accept.js';
import type { Answers } from './answers.js';
import { deployFailed } from './deploy-failed.js';
import { explain } from './explain.js';
import { diff, history } from './history.js';
import { pause, resume } from './pause.js';
import { quarantine, release } from './quarantine.js';
import { restore } from './restore.js';
import { status } from './status.js';
import { testAlert } from './test-alert.js';

/** The AWS CLI gives up on an invocation after a minute, and then sends it again. */
const ANSWER_WITHIN = 55 * SECOND;

/** Lambda refuses an answer of more than 6 MB. */
const ANSWER_BYTES = 5_900_000;

export async function control(services: ControlServices, payload: unknown, timeLeft: number): Promise<object> {
  const parsed = requestSchema.safeParse(payload);
  if (!parsed.success) throw new BadRequest(describeProblems(requestSchema, payload, parsed.error).join(' '));
  services.log.info('Request', { request: withoutPlan(parsed.data) });
  const whole = await answer(services, parsed.data, Math.min(timeLeft, ANSWER_WITHIN)).catch(async (error) => {
    await reportUnreadable(services, error);
    throw error;
  });
  const { value, omitted } = cutLists(whole, ANSWER_BYTES);
  return Object.keys(omitted).length > 0 ? { ...value, cut: { omitted } } : value;
}

function answer(services: ControlServices, request: Request, timeLeft: number): Promise<Answers[Request['action']]> {
  switch (request.action) {
    case 'restore':
      return restore(services, request, timeLeft);
    case 'history':
      return history(services, request);
    case 'diff':
      return diff(services, request);
    case 'accept':
      return accept(services, request, timeLeft);
    case 'deploy-failed':
      return deployFailed(services, request);
    case 'quarantine':
      return quarantine(services, request);
    case 'release':
      return release(services, request);
    case 'explain':
      return explain(services, request);
    case 'pause':
      return pause(services, request);
    case 'resume':
      return resume(services, request);
    case 'status':
      return status(services, request);
    case 'sweep':
      return sweep(services, { timeLeft, digest: request.digest });
    case 'test-alert':
      return testAlert(services, request);
  }
}

/** A plan's rules may hold values that it marks as sensitive. */
function withoutPlan(request: Request): object {
  if (request.action !== 'deploy-failed') return request;
  return { ...request, revokes: request.revokes.length, authorizes: request.authorizes.length };
}
