import { EventEmitter, once } from 'node:events';
import { AwsError } from '../aws-error.js';
import type { Clock } from '../clock.js';
import type { Need } from '../iam.js';
import { arn, type Place } from '../identity.js';
import type { Call, Service } from '../services/service.js';
import { Invocation, type LambdaFunction } from './invocation.js';
import type { Result, ThreadPool } from './thread.js';

interface InvokeRequest {
  FunctionName: string;
  InvocationType?: string;
  Payload?: string;
}

export interface InvokeResult {
  StatusCode: number;
  FunctionError?: 'Unhandled';
  Payload?: string;
}

const MAX_PAYLOAD_BYTES = 6 * 1024 * 1024;

function nameOf(nameOrArn: unknown): string {
  return String(nameOrArn).replace(/^.*:function:/, '');
}

function checkedPayload(payload: string): string {
  if (Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES) {
    throw new AwsError('RequestTooLargeException', `Request must be smaller than ${MAX_PAYLOAD_BYTES} bytes`, 413);
  }
  try {
    JSON.parse(payload);
    return payload;
  } catch {
    throw new AwsError('InvalidRequestContentException', 'Could not parse request body into json');
  }
}

export class Lambda implements Service {
  /** By deployed name. */
  readonly functions = new Map<string, LambdaFunction>();
  readonly invocations: Invocation[] = [];
  /** How many batches of a queue are handled at once. One that a test holds does not count. */
  concurrency = 1;
  /** Emits `lull` when an invocation ends or is held. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  readonly #running = new Set<Invocation>();

  constructor(
    private readonly threads: ThreadPool,
    private readonly clock: Clock,
    private readonly place: Place,
  ) {}

  readonly actions = {
    Invoke: async ({ FunctionName, InvocationType, Payload }: InvokeRequest): Promise<InvokeResult> => {
      const lambda = this.function(FunctionName);
      const payload = checkedPayload(Payload || '{}');
      if (InvocationType === 'DryRun') return { StatusCode: 204 };
      if (InvocationType === 'Event') {
        this.invokeLater(lambda, payload);
        return { StatusCode: 202 };
      }
      const result = await this.invoke(lambda, payload);
      if (!result.error && Buffer.byteLength(result.payload) <= MAX_PAYLOAD_BYTES) {
        return { StatusCode: 200, Payload: result.payload };
      }
      const error = result.error ?? {
        errorType: 'Function.ResponseSizeTooLarge',
        errorMessage: 'The response is too large.',
      };
      return { StatusCode: 200, FunctionError: 'Unhandled', Payload: JSON.stringify(error) };
    },
  };

  needs({ input }: Call): Need[] {
    return [
      {
        action: 'lambda:InvokeFunction',
        resource: arn('lambda', `function:${nameOf(input.FunctionName)}`, this.place),
      },
    ];
  }

  function(nameOrArn: string): LambdaFunction {
    const lambda = this.functions.get(nameOf(nameOrArn));
    if (!lambda) throw new AwsError('ResourceNotFoundException', `Function not found: ${nameOrArn}`, 404);
    return lambda;
  }

  /** `handle` runs before anything that waits for the account to be idle goes on. */
  async invoke(lambda: LambdaFunction, payload: string, handle?: (result: Result) => void): Promise<Result> {
    const thread = this.threads.take(lambda.code);
    const invocation = new Invocation(lambda, payload, thread, this.clock, () => this.changes.emit('lull'));
    this.invocations.push(invocation);
    this.#running.add(invocation);
    const result = await invocation.finished;
    this.#running.delete(invocation);
    this.threads.giveBack(lambda.code, thread);
    handle?.(result);
    this.changes.emit('lull');
    return result;
  }

  /** Lambda retries an asynchronous event after one minute, and again after two more. */
  invokeLater(lambda: LambdaFunction, payload: string, attempt = 0): void {
    this.clock.after(attempt * 60, () =>
      this.invoke(lambda, payload, (result) => {
        if (!result.error) lambda.onSuccess?.(payload, result.payload, attempt + 1);
        else if (attempt < lambda.asyncRetries) this.invokeLater(lambda, payload, attempt + 1);
        else lambda.onGiveUp?.(payload, result);
      }),
    );
  }

  get running(): Invocation[] {
    return [...this.#running];
  }

  get busy(): boolean {
    return this.running.some(({ busy, result }) => busy || result);
  }

  /** Waits until every invocation has ended or is held. */
  async idle(): Promise<void> {
    while (this.busy) await once(this.changes, 'lull');
  }
}
