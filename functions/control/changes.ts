import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import type { Change } from '../../core/ledger/change.js';
import { type Entry, timeOf } from '../../core/ledger/entry.js';
import { isByCaller, rulesMoved } from '../../core/ledger/filters.js';
import { follow, mayHaveAdded, withEndOfReading } from '../../core/ledger/follow.js';
import { BadRequest, type RequestFor } from '../../core/payloads/request.js';
import { ruleKey } from '../../core/rules/rule.js';
import { DAY, HOUR, isoTime } from '../../core/time.js';
import type { Services } from '../services.js';
import { LedgerFiles } from '../store/ledger-files.js';
import { S3_CONCURRENCY } from '../store/objects.js';
import { Exposures } from './exposures.js';
import type { ChangesPage, LedgerPage } from './ledger-answers.js';
import { entriesOf, limitsOf } from './ledger-entries.js';
import { ledgerLines } from './ledger-lines.js';
import { ledgerPage, type Search } from './ledger-page.js';

/** How much of what came after a page is read to see what became of its rules. */
const FOLLOWED = { files: 2000, bytes: 32_000_000 };

export async function changes(
  services: Services,
  request: RequestFor<'changes'>,
  timeLeft: number,
): Promise<ChangesPage> {
  const { groupId, caller, openToWorld, limit } = request;
  const search = searchOf(services, request, timeLeft);
  const [files, exposures] = [new LedgerFiles(services, groupId), new Exposures(services)];
  const select = async (entries: Entry[]): Promise<Entry[]> => {
    const wanted = entries.filter((entry) => entry.kind !== 'alert' && (!caller || isByCaller(entry, caller)));
    if (!openToWorld) return wanted;
    const isExposure = await exposures.testFor(wanted.flatMap(rulesMoved));
    return wanted.filter((entry) => rulesMoved(entry).some(isExposure));
  };
  const [{ entries, nextToken }, openNow] = await Promise.all([
    ledgerPage(services, files, { ...search, limit, select }),
    openToWorld && !request.nextToken ? exposures.openNow(groupId) : undefined,
  ]);
  const followed = await withOutcomes(services, files, exposures, entries);
  return {
    changes: followed,
    openNow,
    nextToken,
    ...(await limitsOf(services, files, search)),
    unreadLists: exposures.unreadLists,
  };
}

/** For `report`, which follows the rules itself. */
export async function ledger(services: Services, request: RequestFor<'ledger'>, timeLeft: number): Promise<LedgerPage> {
  const search = searchOf(services, request, timeLeft);
  const [files, exposures] = [new LedgerFiles(services, request.groupId), new Exposures(services)];
  // An open incident has had an alert within `incidentDays`, and a loss at the period's end is alerted after it.
  const [since, until] = [search.since - services.settings.incidentDays * DAY - HOUR, search.until + DAY];
  const page = await ledgerLines(services, files, { ...search, since, until });
  const added = page.entries.flatMap(mayHaveAdded);
  return {
    ...page,
    exposures: [...new Set(added.filter(await exposures.testFor(added)).map(ruleKey))],
    readUntil: until < services.clock.now() ? isoTime(until) : undefined,
    ...(await limitsOf(services, files, search)),
    unreadLists: exposures.unreadLists,
  };
}

function searchOf(
  { clock }: Services,
  request: RequestFor<'changes' | 'ledger'>,
  timeLeft: number,
): Omit<Search, 'limit' | 'select'> {
  const now = clock.now();
  const [since, until] = [Date.parse(request.since), request.until ? Date.parse(request.until) : now];
  if (since > until) throw new BadRequest(`since: must not be later than ${isoTime(until)}, where the period ends.`);
  return { since, until, nextToken: request.nextToken, deadline: now + timeLeft / 3 };
}

/** A rule may come back long after the period. */
async function withOutcomes(
  services: Services,
  files: LedgerFiles,
  exposures: Exposures,
  page: readonly Entry[],
): Promise<Change[]> {
  const isExposure = await exposures.testFor(page.flatMap(mayHaveAdded));
  const hasOutcome = (entry: Entry): boolean => entry.removed.length > 0 || mayHaveAdded(entry).some(isExposure);
  const byGroup = groupBy(page.filter(hasOutcome), ({ groupId }) => groupId);
  const cutAt = page[0] && byGroup.size > 0 ? await endOfReading(files, byGroup, timeOf(page[0])) : undefined;
  const followGroup = async ([groupId, some]: [string | null, Entry[]]): Promise<Change[]> => {
    const from = Math.min(...some.map(timeOf));
    const entries = await entriesOf(services, files, groupId, from, cutAt ?? services.clock.now());
    return follow(entries, isExposure).changes;
  };
  const followed = await pMap(byGroup, followGroup, { concurrency: S3_CONCURRENCY });
  const byId = new Map(followed.flat().map((change) => [change.id, change]));
  return page.map((entry) =>
    withEndOfReading(byId.get(entry.id) ?? (entry as Change), cutAt ? isoTime(cutAt) : undefined),
  );
}

/** Undefined if all that these groups have after `from` can be read. */
async function endOfReading(
  files: LedgerFiles,
  groups: ReadonlyMap<string | null, unknown>,
  from: number,
): Promise<number | undefined> {
  let [count, bytes] = [0, 0];
  for await (const hour of files.hours(from + HOUR, Infinity, 'oldest first')) {
    for (const file of hour.filter(({ groupId }) => groups.has(groupId))) {
      [count, bytes] = [count + 1, bytes + file.bytes];
      if (count > FOLLOWED.files || bytes > FOLLOWED.bytes) return file.hour - 1;
    }
  }
}
