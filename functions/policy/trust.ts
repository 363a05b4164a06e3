import type { Caller } from '../trail/call.js';
import { matchesWildcard } from './wildcard.js';

/**
 * A role's path may be left out of a pattern. A caller chooses its own session name, so the session's ARN counts only
 * for a pattern that is written as one.
 */
export function isTrusted({ arn, session }: Caller, trustedCallers: readonly string[]): boolean {
  const names = [arn, arn.replace(/:(role|user)\/.*\//, ':$1/')];
  return trustedCallers.some((pattern) =>
    [...names, ...(session && /(assumed-role|federated-user)\//i.test(pattern) ? [session] : [])].some((name) =>
      matchesWildcard(pattern, name),
    ),
  );
}
