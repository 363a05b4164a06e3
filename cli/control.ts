import { InvokeCommand, LambdaClient, LambdaServiceException } from '@aws-sdk/client-lambda';
import { plainText } from '../core/alerts/plain-text.js';
import { isRead } from '../core/payloads/reads.js';
import type { Payload } from '../core/payloads/request.js';
import { SECOND } from '../core/time.js';
import type { Answers, Cut } from '../functions/control/answers.js';
import { type AwsAccess, needing } from './aws-access.js';
import { EXIT, Failure } from './failure.js';
import { callerIdentity } from './identity.js';
import type { Install } from './install.js';
import type { Terminal } from './terminal.js';

/** Sends a payload to the control function. A `Failure` with `EXIT.badInput` means that it refused the request. */
export type Control = <Sent extends Payload>(payload: Sent) => Promise<Answers[Sent['action']] & Cut>;

/** Longer than the function's own time-out, so that its answer or its error always arrives first. */
const PATIENCE = 140 * SECOND;
const MAY_HAVE_ACTED = 'It may have acted all the same: run `sg-guardrail status` before you try again.';

/** The requests whose announcement names who sent them. */
const ANNOUNCED: Payload['action'][] = ['restore', 'accept', 'quarantine', 'release', 'pause', 'resume'];
/** The restore of an outage does not wait long for a name. */
const IDENTITY_PATIENCE = 3 * SECOND;

/** The control function, or for a read the reader function if these credentials may invoke only that. */
export function controlOf(access: AwsAccess, install: Install, terminal: Terminal): Control {
  const control: Control = invoker(access, install.controlFunctionName, 'control');
  const reader: Control | undefined = install.readerFunctionName
    ? invoker(access, install.readerFunctionName, 'reader')
    : undefined;
  let isRefused = false;
  let identity: Promise<string | undefined> | undefined = access.member && Promise.resolve(access.member.operator);
  const askIdentity = (): Promise<string | undefined> =>
    callerIdentity(
      { ...access, requestHandler: { ...access.requestHandler, requestTimeout: IDENTITY_PATIENCE } },
      1,
    ).catch(
      (failure: Failure) => void terminal.note(`warning: the request will not say who sent it. ${failure.message}`),
    );

  return async (payload) => {
    if (ANNOUNCED.includes(payload.action) && !onlyReads(payload)) {
      identity ??= askIdentity();
      return control({ ...payload, operator: await identity });
    }
    if (!reader || !isRead(payload as Payload)) return control(payload);
    if (isRefused) return reader(payload);
    return control(payload).catch((failure: Failure) => {
      if (failure.exitCode !== EXIT.noAccess) throw failure;
      isRefused = true;
      return reader(payload);
    });
  };
}

export function invoker(
  access: AwsAccess,
  name: string,
  which: 'control' | 'reader' | 'overview',
): <Answer>(payload: Payload) => Promise<Answer> {
  const config = { ...access, requestHandler: { ...access.requestHandler, requestTimeout: PATIENCE } };
  const retrying = new LambdaClient(config);
  // Invoke has no idempotency token, so a retry after a lost reply would act a second time.
  const once = new LambdaClient({ ...config, maxAttempts: 1 });

  return async (payload) => {
    const reads = onlyReads(payload);
    const broken = (message: string): Failure =>
      new Failure(EXIT.broken, reads ? message : `${message} ${MAY_HAVE_ACTED}`);
    const invoke = new InvokeCommand({ FunctionName: name, Payload: JSON.stringify(payload) });
    const reply = await needing('lambda:InvokeFunction', (reads ? retrying : once).send(invoke)).catch(
      (failure: Failure) => {
        const neverRan = failure.cause instanceof LambdaServiceException && failure.cause.$fault === 'client';
        throw neverRan || failure.exitCode !== EXIT.broken ? failure : broken(failure.message);
      },
    );

    const body = JSON.parse(reply.Payload?.transformToString() ?? '{}');
    if (!reply.FunctionError) return body;
    const message = plainText(String(body.errorMessage));
    if (body.errorType === 'BadRequest') throw new Failure(EXIT.badInput, inFlags(message));
    if (body.errorType === 'Busy') throw new Failure(EXIT.broken, message);
    throw broken(`The ${which} function ${name} failed (${message}).`);
  };
}

/** A refusal starts with a field of the payload, which the user gave as an argument or a flag. */
export function inFlags(refusal: string): string {
  return refusal
    .replace(/^(groupIds?|incidentId): /, '')
    .replace(/^(at|since|until|snapshot|from|to|reason|undo|force)\b/, '--$1');
}

function onlyReads(payload: Payload): boolean {
  return payload.action === 'restore' ? payload.dryRun === true : isRead(payload);
}
