import { counted } from '../../../core/counted.js';
import { isoTime } from '../../../core/time.js';

const NUMBERS = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });

/** `18,000` */
export function numberText(amount: number): string {
  return NUMBERS.format(amount);
}

/** `18,000 changes` */
export function amountText(amount: number, noun: string): string {
  return counted(amount, noun).replace(/^\d{4,}/, () => numberText(amount));
}

/** `2026-12-25 14:30:00`. The page says once that its times are UTC. */
export function utcText(time: string): string {
  return isoTime(Date.parse(time)).slice(0, 19).replace('T', ' ');
}
