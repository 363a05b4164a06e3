import type { Request } from './request.js';

/** The actions that change nothing, which the reader function answers too. */
export const READS = ['status', 'history', 'diff', 'explain', 'changes', 'show', 'ledger'] as const;
export type Read = Extract<Request, { action: (typeof READS)[number] }>;

export function isRead<Given extends { action: string }>(
  request: Given,
): request is Extract<Given, { action: Read['action'] }> {
  return READS.some((action) => action === request.action);
}
