import { counted } from '../../../core/counted.js';
import { firstFew } from '../../../core/first-few.js';
import { groupBy } from '../../../core/group-by.js';
import { badInput } from '../../failure.js';
import type { Listing } from './listing.js';
import { agrees, type Scope, type ScopeCount } from './tally.js';

type Part = keyof Scope;

const MOST_LISTED = 20;
/** Global services such as IAM log there, whichever region the trail is for. */
const GLOBAL_REGION = 'us-east-1';

/** The account and region to replay, which the listings must be of too. Throws `Failure`. */
export function chooseScope(counts: ScopeCount[], chosen: Partial<Scope>, listings: readonly Listing[]): Scope {
  const listed = (part: Part): string[] => [...new Set(listings.flatMap((listing) => listedIn(listing, part)))];
  const within = (scope: Partial<Scope>): ScopeCount[] => counts.filter((count) => agrees(count, scope));
  checkPresent('account', chosen.account, counts);
  checkPresent('region', chosen.region, within({ account: chosen.account }));
  const account = chosen.account ?? chooseAccount(within(chosen), listed('account'));
  const region = chosen.region ?? chooseRegion(within({ account }), listed('region'));
  for (const listing of listings) checkListing(listing, { account, region });
  return { account, region };
}

function chooseAccount(counts: ScopeCount[], owners: string[]): string {
  // The owner of a shared VPC lists its participants' groups too, so several owners settle nothing.
  const owner = only(owners);
  if (owner && counts.some(({ account }) => account === owner)) return owner;
  const candidates = likeliest('account', counts);
  return only(candidates.length > 0 ? candidates : owners) ?? ask('account', counts);
}

function chooseRegion(counts: ScopeCount[], listed: string[]): string {
  const candidates = likeliest('region', counts);
  if (counts.some(({ region, watched }) => region && watched > 0)) return only(candidates) ?? ask('region', counts);
  return (
    only(listed.filter((region) => candidates.length === 0 || candidates.includes(region))) ??
    only(candidates) ??
    only(candidates.filter((region) => region !== GLOBAL_REGION)) ??
    ask('region', counts)
  );
}

/** Those with watched calls, or else those with any record. */
function likeliest(part: Part, counts: ScopeCount[]): string[] {
  const named = counts.filter((count) => count[part]);
  const active = named.filter(({ watched }) => watched > 0);
  return [...new Set((active.length > 0 ? active : named).flatMap((count) => count[part] ?? []))];
}

function only(values: readonly string[]): string | undefined {
  return values.length === 1 ? values[0] : undefined;
}

function ask(part: Part, counts: ScopeCount[]): never {
  const found = foundText(part, counts);
  if (!found) throw badInput(`The logs name no ${part}. Give it with --${part}.`);
  throw badInput(`The logs are of several ${part}s: ${found}. Choose one with --${part}.`);
}

function checkPresent(part: Part, value: string | undefined, counts: ScopeCount[]): void {
  const found = foundText(part, counts);
  if (value === undefined || !found || counts.some((count) => count[part] === value)) return;
  throw badInput(`--${part} ${value} matches no record. Choose one that the logs have: ${found}.`);
}

/** `eu-west-1 (12 calls in 3400 records), us-east-1 (0 calls in 90 records)` */
function foundText(part: Part, counts: ScopeCount[]): string {
  const named = counts.filter((count) => count[part]);
  const totals = Array.from(
    groupBy(named, (count) => count[part]),
    ([name, each]) => ({
      name,
      watched: each.reduce((sum, { watched }) => sum + watched, 0),
      records: each.reduce((sum, { records }) => sum + records, 0),
    }),
  ).sort((a, b) => b.watched - a.watched || b.records - a.records);
  const texts = totals.map(
    ({ name, watched, records }) => `${name} (${counted(watched, 'call')} in ${counted(records, 'record')})`,
  );
  return firstFew(texts, MOST_LISTED);
}

function listedIn({ groups = [], regions }: Listing, part: Part): string[] {
  return part === 'region' ? regions : [...new Set(groups.flatMap(({ ownerId }) => ownerId || []))];
}

function checkListing(listing: Listing, scope: Scope): void {
  for (const part of ['account', 'region'] as const) {
    const listed = listedIn(listing, part);
    if (listed.length === 0 || listed.includes(scope[part])) continue;
    const flag = part === 'region' ? `--region ${scope.region}` : "that account's --profile";
    throw badInput(
      `${listing.file} lists the groups of ${part} ${listed.join(' and ')}, but the calls are of ${scope[part]}. ` +
        `Run \`aws ec2 describe-security-groups\` with ${flag}, or replay the logs of ${listed[0]}.`,
    );
  }
}
