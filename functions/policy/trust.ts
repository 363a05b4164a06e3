import type { Caller } from '../trail/call.js';
import { matchesWildcard } from './wildcard.js';

/** A pattern may also be written without the role's path, or as the session's ARN: people copy both from AWS. */
export function isTrusted({ arn, session }: Caller, trustedCallers: readonly string[]): boolean {
  const spellings = [arn, arn.replace(/:(role|user)\/.*\//, ':$1/'), session ?? arn];
  return trustedCallers.some((pattern) => spellings.some((spelling) => matchesWildcard(pattern, spelling)));
}
