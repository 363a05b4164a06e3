import { clockTime } from '../alerts/story.js';
import { HOUR, isoTime } from '../time.js';
import { listingFitsLogs, type Past } from './past.js';
import type { Doubt } from './rebuild.js';

// What to say about the time between the logs and the listing.

export function gapBeforeListing(past: Past): Doubt[] {
  const { since, until, listedAt } = past;
  if (listingFitsLogs(past)) return [];
  const between = listedAt > until ? { from: until, until: listedAt } : { from: listedAt, until: since };
  return [{ ...between, why: 'No log covers the time between the logs and the listing.' }];
}

export function gapWarnings(past: Past): string[] {
  const [since, until, listedAt] = [past.since, past.until, past.listedAt].map((at) => clockTime(isoTime(at)));
  const times = `The logs cover ${since} to ${until}, and the listing is from ${listedAt}.`;
  if (!listingFitsLogs(past)) {
    const ifQuiet =
      past.listedAt > past.until
        ? ' If the logs are whole and the account was just quiet, say when you fetched them with --logs-until.'
        : '';
    return [
      `${times} Groups may have changed in between, so only those that were created within the logs are replayed.${ifQuiet} ` +
        "If the listing's time is wrong, give it with --listed-at. Otherwise fetch both again, or use --live.",
    ];
  }
  const isClose = past.listedAt <= past.until + HOUR && past.listedAt >= past.since - HOUR;
  return isClose ? [] : [`${times} A change in between is noticed only where it contradicts a call.`];
}
