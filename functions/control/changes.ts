import pMap from 'p-map';
import { groupBy } from '../../core/group-by.js';
import type { Change } from '../../core/ledger/change.js';
import { type Entry, timeOf } from '../../core/ledger/entry.js';
import { isByCaller, rulesMoved } from '../../core/ledger/filters.js';
import { follow, mayHaveAdded } from '../../core/ledger/follow.js';
import { BadRequest, type RequestFor } from '../../core/payloads/request.js';
import { ruleKey } from '../../core/rules/rule.js';
import { DAY, HOUR, isoTime } from '../../core/time.js';
import type { Services } from '../services.js';
import { LedgerFiles } from '../store/ledger-files.js';
import { S3_CONCURRENCY } from '../store/objects.js';
import { Exposures } from './exposures.js';
import type { ChangesPage, LedgerPage } from './ledger-answers.js';
import { entriesOf, limitsOf } from './ledger-entries.js';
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
  return { changes: followed, openNow, nextToken, ...(await limitsOf(services, files, search.since)) };
}

/** For `report`, which follows the rules itself. */
export async function ledger(services: Services, request: RequestFor<'ledger'>, timeLeft: number): Promise<LedgerPage> {
  const search = searchOf(services, request, timeLeft);
  const files = new LedgerFiles(services, request.groupId);
  const since = search.since - services.settings.incidentDays * DAY - HOUR;
  const page = await ledgerPage(services, files, { ...search, since, limit: Infinity, select: async (all) => all });
  const isExposure = await new Exposures(services).testFor(page.entries.flatMap(mayHaveAdded));
  const exposures = [...new Set(page.entries.flatMap(mayHaveAdded).filter(isExposure).map(ruleKey))];
  return { ...page, exposures, ...(await limitsOf(services, files, search.since)) };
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
  return page.map((entry) => {
    const change = byId.get(entry.id) ?? (entry as Change);
    return cutAt && hasOutcome(entry) ? { ...change, followedUntil: isoTime(cutAt) } : change;
  });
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
