import { counted } from '../../core/counted.js';

/** `8 s`, `4 min 10 s`, `3 h 5 min`, `2 days 4 h`: the largest unit and the next, with the rest dropped. */
export function durationText(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  const [minutes, hours, days] = [Math.floor(whole / 60), Math.floor(whole / 3600), Math.floor(whole / 86_400)];
  if (days > 0) return followedBy(counted(days, 'day'), hours % 24, 'h');
  if (hours > 0) return followedBy(`${hours} h`, minutes % 60, 'min');
  return minutes > 0 ? followedBy(`${minutes} min`, whole % 60, 's') : `${whole} s`;
}

function followedBy(text: string, rest: number, unit: string): string {
  return rest > 0 ? `${text} ${rest} ${unit}` : text;
}
