import { randomUUID } from 'node:crypto';
import type { Clock } from '../clock.js';
import type { Origin } from '../gateway.js';
import type { Identity } from '../identity.js';
import type { Code, Result, Thread } from './thread.js';

export interface LambdaFunction {
  /** The deployed name. `identity.who` is the short one: `guard`, `sweep`, ... */
  name: string;
  arn: string;
  identity: Identity;
  code: Code;
  timeoutSeconds: number;
  asyncRetries: number;
  /** Takes an asynchronous event that was handled, at its `attempts`th try. */
  onSuccess?(payload: string, answer: string, attempts: number): void;
  /** Takes an asynchronous event whose retries are used up. */
  onGiveUp?(payload: string, result: Result): void;
}

/** One run of a function. It ends with its result, when it is killed, or at its time-out by either clock. */
export class Invocation implements Origin {
  readonly who: string;
  readonly finished: Promise<Result>;
  result: Result | undefined;
  log = '';
  #parked = 0;

  constructor(
    readonly lambda: LambdaFunction,
    readonly payload: string,
    readonly thread: Thread,
    clock: Clock,
    private readonly onPark: () => void,
  ) {
    const { name, arn, timeoutSeconds, code, identity } = lambda;
    this.who = identity.who;
    const timeOut = (): void =>
      thread.kill({ errorType: 'Sandbox.Timedout', errorMessage: `Task timed out after ${timeoutSeconds}.00 seconds` });
    const cancel = clock.after(timeoutSeconds, timeOut);
    const realTimer = setTimeout(timeOut, timeoutSeconds * 1000);
    const context = {
      awsRequestId: randomUUID(),
      functionName: name,
      functionVersion: '$LATEST',
      invokedFunctionArn: arn,
      memoryLimitInMB: code.environment.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    };
    const keep = (text: string): void => {
      this.log += text;
    };
    this.finished = thread.run(payload, context, clock.now() + timeoutSeconds * 1000, keep).then((result) => {
      cancel();
      clearTimeout(realTimer);
      this.result = result;
      return result;
    });
  }

  get alive(): boolean {
    return this.thread.alive;
  }

  /** Running, and not waiting for a test. */
  get busy(): boolean {
    return !this.result && (this.#parked === 0 || !this.alive);
  }

  kill(): void {
    if (!this.result) this.thread.kill();
  }

  park(): () => void {
    this.#parked += 1;
    this.onPark();
    return () => {
      this.#parked -= 1;
    };
  }
}
