export interface Reply {
  status: number;
  body?: string;
  headers?: Record<string, string>;
}

/** What a broken vendor does in place of its work. */
type Trouble = Reply | 'hang-up' | 'silence';

/** One webhook or integration of a service outside AWS. */
export abstract class Vendor {
  /** Each of these answers one request, before the usual answers resume. */
  readonly script: Trouble[] = [];
  /** Answers every request for as long as it is set. */
  outage: Trouble | undefined;
  readonly requests: { at: number; path: string; body: string }[] = [];

  constructor(protected readonly now: () => number) {}

  /** What a user stores in Secrets Manager, if the vendor is reached at `origin`. */
  abstract secret(origin: string): string;

  protected abstract usual(path: string, body: string): Reply;

  answer(path: string, body: string): Trouble {
    this.requests.push({ at: this.now(), path, body });
    return this.script.shift() ?? this.outage ?? this.usual(path, body);
  }
}

export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
