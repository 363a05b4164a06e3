import type { Caller } from './trail/call.js';

/** Retained buckets name this path in their policies. Under another path, a reinstall could not write to them. */
export const WRITER_PATH = '/sg-guardrail/';

/** For those who have no install to ask. A function knows its own roles by their whole ARNs. */
export function isOfAnInstall({ arn }: Caller): boolean {
  return arn.includes(`:role${WRITER_PATH}`);
}
