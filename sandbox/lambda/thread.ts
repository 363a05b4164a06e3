import { randomBytes } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { RUNTIME } from './runtime.js';

export const FUNCTION_KEY_PREFIX = 'ASIAFUNCTION';

export interface Code {
  file: string;
  exportName: string;
  environment: Record<string, string>;
}

export interface FunctionError {
  errorType: string;
  errorMessage: string;
  trace?: string[];
}

export type Result = { payload: string; error?: undefined } | { error: FunctionError };

/** One of Lambda's execution environments: a thread with its own variables and access key, and one event at a time. */
export class Thread {
  readonly accessKey = `${FUNCTION_KEY_PREFIX}${randomBytes(4).toString('hex').toUpperCase()}`;
  alive = true;
  readonly #worker: Worker;
  #job: { log(text: string): void; finish(result: Result): void } | undefined;

  constructor(code: Code, clock: BigInt64Array) {
    const credentials = {
      AWS_ACCESS_KEY_ID: this.accessKey,
      AWS_SECRET_ACCESS_KEY: 'local',
      AWS_SESSION_TOKEN: 'local',
    };
    this.#worker = new Worker(RUNTIME, {
      eval: true,
      // The SDK's warning about an old Node is about this machine, and would be the one log line that is not JSON.
      execArgv: ['--no-warnings'],
      env: { ...code.environment, ...credentials },
      workerData: { clock, moduleUrl: pathToFileURL(code.file).href, exportName: code.exportName },
    });
    this.#worker.on('message', (message: Result | { log: string }) =>
      'log' in message ? this.#job?.log(message.log) : this.#job?.finish(message),
    );
    this.#worker.on('error', (error) =>
      this.kill({ errorType: 'Runtime.UnhandledError', errorMessage: String(error) }),
    );
    this.#worker.on('exit', () => this.kill());
  }

  run(payload: string, context: object, deadline: number, log: (text: string) => void): Promise<Result> {
    this.#worker.ref();
    this.#worker.postMessage({ payload, context, deadline });
    return new Promise((resolve) => {
      const finish = (result: Result): void => {
        this.#job = undefined;
        this.#worker.unref();
        resolve(result);
      };
      this.#job = { log, finish };
    });
  }

  kill(
    error: FunctionError = { errorType: 'Runtime.ExitError', errorMessage: 'Runtime exited: signal: killed' },
  ): void {
    this.alive = false;
    this.#job?.finish({ error });
    void this.#worker.terminate();
  }
}

/** Warm threads. They outlive an account, because starting one costs more than a whole test. */
export class ThreadPool {
  /** Each holds tens of megabytes. */
  mostIdle = 0;
  readonly #idle: { key: string; thread: Thread }[] = [];

  constructor(private readonly clock: BigInt64Array) {}

  take(code: Code): Thread {
    const key = JSON.stringify(code);
    const index = this.#idle.findLastIndex((one) => one.key === key && one.thread.alive);
    return (index >= 0 && this.#idle.splice(index, 1)[0]?.thread) || new Thread(code, this.clock);
  }

  giveBack(code: Code, thread: Thread): void {
    if (thread.alive) this.#idle.push({ key: JSON.stringify(code), thread });
    while (this.#idle.length > this.mostIdle) this.#idle.shift()?.thread.kill();
  }

  clear(): void {
    for (const { thread } of this.#idle.splice(0)) thread.kill();
  }
}
