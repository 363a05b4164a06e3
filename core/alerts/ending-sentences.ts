import type { Ending } from './alert.js';

export const ENDING_SENTENCES: Record<Ending, string> = {
  fixed: 'The problem is gone.',
  accepted: 'The change was accepted, or has turned out to be intended. Nothing was put right.',
  deleted: 'The group was deleted.',
  expired: 'Nobody fixed or accepted this in time, so it is no longer tracked. Nothing was put right.',
};
