import { shortened } from './plain-text.js';

interface Cut<Value> {
  value: Value;
  /** How many entries each list lost, by its path (`results.plan.added`), and how many details and long `text`s went. */
  omitted: Record<string, number>;
}

/** What may give way, besides the ends of lists. */
export interface Cutting {
  bytesOf: (value: unknown) => number;
  /** Of every list, whatever the room. */
  entriesKept: number;
  textLength: number;
  neverCut: readonly string[];
  /** Fields that stay or go as a whole, and get room before the lists beside them. */
  firstDetails: readonly string[];
  /** Likewise, but they get what all lists have left, in this order. */
  lastDetails: readonly string[];
}

type Fields = Record<string, unknown>;

/** What a copy still lacks. */
interface Gaps {
  lists: { path: string; all: unknown[]; kept: unknown[] }[];
  details: { owner: Fields; field: string; value: unknown }[];
  texts: number;
}

const ONLY_LISTS: Cutting = {
  bytesOf: (value) => Buffer.byteLength(JSON.stringify(value) ?? 'null'),
  entriesKept: 0,
  textLength: Number.POSITIVE_INFINITY,
  neverCut: [],
  firstDetails: [],
  lastDetails: [],
};

/**
 * Plain JSON in at most `bytes`, by dropping the ends of its lists. What is in no list stays, even if it is too large.
 * Leave room for `omitted` if it is to be sent too.
 */
export function cutLists<Value>(value: Value, bytes: number): Cut<Value> {
  return ONLY_LISTS.bytesOf(value) <= bytes ? { value, omitted: {} } : cutWith(ONLY_LISTS, value, bytes);
}

/**
 * Starts from a skeleton, and fills outer lists before the lists in their entries, so that every group is named before
 * any has all its rules. Lists of one depth take one entry each in turn. Each value is measured once.
 */
export function cutWith<Value>(cutting: Cutting, value: Value, bytes: number): Cut<Value> {
  let gaps = noGaps();
  const copy = skeleton(cutting, value, '', gaps) as Value;
  let room = bytes - cutting.bytesOf(copy);
  const fits = (part: unknown): boolean => {
    const needed = cutting.bytesOf(part) + ','.length;
    if (needed > room) return false;
    room -= needed;
    return true;
  };
  const omitted: Record<string, number> = {};
  const omit = (what: string, amount: number): void => {
    if (amount > 0) omitted[what] = (omitted[what] ?? 0) + amount;
  };
  const fillDetails = (fields: readonly string[], { details }: Gaps): void => {
    for (const wanted of fields) {
      for (const { owner, field, value } of details.filter(({ field }) => field === wanted)) {
        if (fits({ [field]: value })) owner[field] = value;
        else omit(field, 1);
      }
    }
  };
  const fillLists = ({ lists }: Gaps): Gaps => {
    const deeper = noGaps();
    // `lists` is the queue: a list that took an entry goes to its end.
    for (const list of lists) {
      const { path, all, kept } = list;
      if (kept.length === all.length) continue;
      const inner = noGaps();
      const entry = skeleton(cutting, all[kept.length], path, inner);
      if (fits(entry)) {
        kept.push(entry);
        lists.push(list);
        deeper.lists.push(...inner.lists);
        deeper.details.push(...inner.details);
        deeper.texts += inner.texts;
      } else omit(path, all.length - kept.length);
    }
    return deeper;
  };

  const depths: Gaps[] = [];
  while (gaps.lists.length + gaps.details.length + gaps.texts > 0) {
    depths.push(gaps);
    omit('text', gaps.texts);
    fillDetails(cutting.firstDetails, gaps);
    gaps = fillLists(gaps);
  }
  fillDetails(cutting.lastDetails, { ...gaps, details: depths.flatMap(({ details }) => details) });
  return { value: copy, omitted };
}

function noGaps(): Gaps {
  return { lists: [], details: [], texts: 0 };
}

function skeleton(cutting: Cutting, value: unknown, path: string, gaps: Gaps): unknown {
  const { textLength, entriesKept, neverCut, firstDetails, lastDetails } = cutting;
  if (typeof value === 'string') {
    if (value.length > textLength) gaps.texts += 1;
    return shortened(value, textLength);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const kept = value.slice(0, entriesKept).map((entry) => skeleton(cutting, entry, path, gaps));
    gaps.lists.push({ path, all: value, kept });
    return kept;
  }
  // A tag may be named `__proto__`.
  const owner: Fields = Object.create(null);
  for (const [field, inner] of Object.entries(value)) {
    if (inner === undefined) continue;
    if (firstDetails.includes(field) || lastDetails.includes(field)) gaps.details.push({ owner, field, value: inner });
    else if (neverCut.includes(field)) owner[field] = inner;
    else owner[field] = skeleton(cutting, inner, path ? `${path}.${field}` : field, gaps);
  }
  return owner;
}
