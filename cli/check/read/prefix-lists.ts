import { parseRange } from '../../../core/rules/cidr.js';
import type { PrefixList } from '../model.js';
import type { Resource } from './provider-resource.js';
import { isRecord, isScalar, textOf, Unknown } from './values.js';

/** A list of AWS's own has no maximum size. It has a fixed weight instead. */
const AWS_WEIGHTS: [RegExp, number][] = [
  [/\.cloudfront\.origin-facing$/, 55],
  [/\.route53-healthchecks$/, 25],
  [/\.vpc-lattice$/, 10],
  [/\.(s3|dynamodb)$/, 1],
];

/** A prefix list as a file writes it. Any value may be `Unknown`. */
interface WrittenList {
  name?: unknown;
  family?: unknown;
  maxEntries?: unknown;
  /** A list of ranges, if the file shows them. */
  ranges?: unknown;
}

export function prefixList(id: string, file: string, { name, family, maxEntries, ranges }: WrittenList): PrefixList {
  const known = [ranges].flat().flatMap((range) => parseRange(textOf(range) ?? '')?.cidr ?? []);
  const ofAws =
    textOf(name)?.startsWith('com.amazonaws.') && AWS_WEIGHTS.find(([pattern]) => pattern.test(String(name)));
  return {
    id,
    file,
    ranges: known,
    isWhole: Array.isArray(ranges) && known.length === ranges.length,
    family: (['ipv4', 'ipv6'] as const).find((each) => each === textOf(family)?.toLowerCase()),
    weight: ofAws ? ofAws[1] : (isScalar(maxEntries) && Number(maxEntries)) || undefined,
  };
}

/** For the AWS provider's lists and data sources, and its resource for one entry. */
export function prefixListOf({ kind, place: { file }, before, after, secret }: Resource): PrefixList[] {
  if (kind === 'prefix-list-entry') {
    const id = textOf((after ?? before)?.prefix_list_id);
    const [dropped, ranges] = [before, after].map((entry) => prefixList('', file, { ranges: entry?.cidr }).ranges);
    return id
      ? [{ id, file, ranges: ranges ?? [], dropped, secret, gainsUnknown: after?.cidr instanceof Unknown }]
      : [];
  }
  const id = kind.startsWith('prefix-list') && textOf(after?.id);
  if (!id || !after) return [];
  const entries = after.entry ?? after.entries;
  const ranges = Array.isArray(entries) ? entries.map((entry) => isRecord(entry) && entry.cidr) : after.cidr_blocks;
  const list = prefixList(id, file, {
    name: after.name,
    family: after.address_family,
    maxEntries: after.max_entries,
    ranges,
  });
  return [{ ...list, secret, isLookup: kind === 'prefix-list-lookup' }];
}
