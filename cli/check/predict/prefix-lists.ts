import { groupBy } from '../../../core/group-by.js';
import { type Declared, type PrefixList, type Reading, scoped } from '../model.js';

/** All that the inputs together say about one prefix list. */
export type KnownList = Pick<PrefixList, 'ranges' | 'isWhole' | 'family' | 'weight' | 'secret'>;

/** Gives the lists that some rules name, by their ids. What a deploy makes of a list counts, and not what it is now. */
export function joinPrefixLists(readings: Reading[]): (rules: Declared[]) => Map<string, KnownList> {
  const sightings = readings.flatMap(({ prefixLists }) => prefixLists);
  const known = new Map<string, KnownList>();
  for (const [key, all] of groupBy(sightings, ({ id, file }) => scoped(id, file))) {
    const whole = (
      all.some(({ isLookup, dropped }) => !isLookup && !dropped) ? all.filter(({ isLookup }) => !isLookup) : all
    ).find(({ isWhole }) => isWhole);
    const dropped = new Set(all.flatMap((each) => each.dropped ?? []));
    const added = all.flatMap(({ isWhole, ranges }) => (isWhole ? [] : ranges));
    known.set(key, {
      ranges: [...(whole?.ranges ?? []).filter((range) => !dropped.has(range)), ...added],
      isWhole: whole !== undefined && !all.some(({ gainsUnknown }) => gainsUnknown),
      secret: all.some(({ secret }) => secret),
      family: all.find(({ family }) => family)?.family,
      weight: all.find(({ weight }) => weight)?.weight,
    });
  }
  return (rules) => {
    const lists = new Map<string, KnownList>();
    for (const {
      rule: { peer },
      place,
    } of rules) {
      if (peer.kind === 'prefix-list') lists.set(peer.id, known.get(scoped(peer.id, place.file)) ?? { ranges: [] });
    }
    return lists;
  };
}
