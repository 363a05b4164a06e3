import type { Answer } from '../../core/channels/retries.js';
import { SECOND } from '../../core/time.js';

/** These are about the message. Any other 4xx, and a redirect, is about the address. */
const REJECTIONS = [400, 413, 422];

interface Post {
  url: URL;
  body: object;
  /** What must not be repeated, should the answer quote it. */
  secret: string;
  timeout: number;
  /** Where the vendor puts its code for what happened. It may throw. */
  codeIn(text: string): unknown;
}

/** Never throws: the errors of `fetch` can hold the URL. */
export async function post(request: Post): Promise<Answer> {
  try {
    const response = await fetch(request.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(request.body),
      redirect: 'manual',
      signal: AbortSignal.timeout(request.timeout),
    });
    const { status, headers } = response;
    // The status is the answer, even if the body never ends.
    const code = await response
      .text()
      .then(request.codeIn)
      .catch(() => undefined);
    const said = `HTTP ${status}${isRepeatable(code, request.secret) ? ` ${code}` : ''}`;
    if (response.ok) return { result: 'taken', said };
    if (status >= 500 || status === 429 || status === 408)
      return { result: 'failed', said, retryAfter: pauseIn(headers) };
    return { result: REJECTIONS.includes(status) ? 'rejected' : 'refused', said };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return { result: 'failed', said: `no answer (${cause?.code ?? name})` };
  }
}

/** A few words are. An error page may quote the URL or the key. */
function isRepeatable(code: unknown, secret: string): boolean {
  if (typeof code !== 'string' || !/^[A-Za-z][A-Za-z_ ]{0,59}$/.test(code)) return false;
  return code.split(' ').every((word) => word.length < 8 || !secret.toLowerCase().includes(word.toLowerCase()));
}

/** `Retry-After` has seconds or a date. */
function pauseIn(headers: Headers): number | undefined {
  const text = headers.get('retry-after') ?? '';
  const pause = /^[\d.]+$/.test(text) ? Number(text) * SECOND : Date.parse(text) - Date.now();
  return Number.isNaN(pause) ? undefined : Math.ceil(pause);
}
