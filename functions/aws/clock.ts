import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../ports.js';

export const realClock: Clock = { now: () => Date.now(), sleep: (milliseconds) => sleep(milliseconds) };
