import { plainText } from '../../core/alerts/plain-text.js';

/** The options that are set, as they go at the end of a printed command: ` --region eu-west-1`. */
export function flagsText(options: Record<string, string | undefined>): string {
  return Object.entries(options)
    .map(([flag, value]) => (value === undefined ? '' : ` --${flag} ${shellWord(value)}`))
    .join('');
}

export function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${plainText(text).replaceAll("'", "'\\''")}'`;
}
