const LOOPBACK = /^(127\.\d+\.\d+\.\d+|\[::1\]|localhost)$/;

/** The URL in a secret: plain text, or the one URL in the JSON object that the console's key/value editor saves. */
export function webhookUrl(secretName: string, secret: string | undefined): URL {
  // No message may quote the secret, so neither JSON's nor URL's own errors get out.
  const problem = (what: string): Error => new Error(`The secret ${secretName} ${what}.`);
  const [url, ...others] = candidates(secret?.trim() ?? '').flatMap((text) =>
    /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? [new URL(text)] : [],
  );
  if (!url) throw problem('holds no URL. Store the webhook URL as its plain text');
  if (others.length > 0) throw problem('holds several URLs. Keep only the webhook URL in it');
  if (url.protocol !== 'https:' && !LOOPBACK.test(url.hostname)) throw problem('must hold an https URL');
  if (url.username || url.password) throw problem('must hold a URL without a user name or password');
  return url;
}

function candidates(secret: string): string[] {
  if (!secret.startsWith('{')) return [secret];
  try {
    return Object.values(JSON.parse(secret)).flatMap((value) => (typeof value === 'string' ? [value.trim()] : []));
  } catch {
    return [];
  }
}
