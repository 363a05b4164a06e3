import { BadSecret } from './channel.js';

// No message may quote the secret, so neither JSON's nor URL's own errors get out.

const LOOPBACK = /^(127\.\d+\.\d+\.\d+|\[::1\]|localhost)$/;

/** The URL in a secret: plain text, or the one URL in the JSON object that the console's key/value editor saves. */
export function webhookUrl(secret: string): URL {
  const [url, ...others] = [...(fieldsIn(secret)?.values() ?? [secret.trim()])].flatMap((text) =>
    /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? [new URL(text)] : [],
  );
  if (!url) throw new BadSecret('holds no URL. Store the webhook URL as its plain text');
  if (others.length > 0) throw new BadSecret('holds several URLs. Keep only the webhook URL in it');
  if (url.protocol !== 'https:' && !LOOPBACK.test(url.hostname)) throw new BadSecret('must hold an https URL');
  if (url.username || url.password) throw new BadSecret('must hold a URL without a user name or password');
  return url;
}

/** The texts in a JSON object, by their keys. Undefined for a secret that is no such object. */
export function fieldsIn(secret: string): Map<string, string> | undefined {
  if (!secret.trim().startsWith('{')) return undefined;
  try {
    const fields = Object.entries(JSON.parse(secret.trim()));
    return new Map(fields.flatMap(([key, value]) => (typeof value === 'string' ? [[key, value.trim()]] : [])));
  } catch {
    throw new BadSecret('starts like JSON, but is not JSON');
  }
}
