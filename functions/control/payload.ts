import { cutLists } from '../../core/alerts/cut-lists.js';
import { BadRequest, type Request, requestSchema } from '../../core/payloads/request.js';
import { describeProblems } from '../../core/policy/input-problems.js';
import { SECOND } from '../../core/time.js';
import { reportUnreadable } from '../act/unreadable.js';
import type { Services } from '../services.js';

/** The AWS CLI gives up on an invocation after a minute, and then sends it again. */
const ANSWER_WITHIN = 55 * SECOND;

/** Lambda refuses an answer of more than 6 MB. */
const ANSWER_BYTES = 5_900_000;

/** Checks a payload, has it answered, and makes the answer fit. */
export async function answerPayload(
  services: Services,
  payload: unknown,
  timeLeft: number,
  answer: (request: Request, timeLeft: number) => Promise<object>,
): Promise<object> {
  const parsed = requestSchema.safeParse(payload);
  if (!parsed.success) throw new BadRequest(describeProblems(requestSchema, payload, parsed.error).join(' '));
  services.log.info('Request', { request: withoutPlan(parsed.data) });
  const whole = await answer(parsed.data, Math.min(timeLeft, ANSWER_WITHIN)).catch(async (error) => {
    await reportUnreadable(services, error);
    throw error;
  });
  const { value, omitted } = cutLists(whole, ANSWER_BYTES);
  return Object.keys(omitted).length > 0 ? { ...value, cut: { omitted } } : value;
}

/** A plan's rules may hold values that it marks as sensitive. */
function withoutPlan(request: Request): object {
  if (request.action !== 'deploy-failed') return request;
  return { ...request, revokes: request.revokes.length, authorizes: request.authorizes.length };
}
