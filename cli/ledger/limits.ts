import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import type { LedgerAnswer } from '../../functions/control/ledger-answers.js';

/** What several pages could not show, each file once. */
export function limitsOf(pages: readonly LedgerAnswer[]): LedgerAnswer {
  const files = new Map(pages.flatMap(({ unreadable }) => unreadable).map((file) => [file.key, file]));
  const lists = new Set(pages.flatMap(({ unreadLists = [] }) => unreadLists));
  return {
    keptSince: pages[0]?.keptSince,
    unreadable: [...files.values()],
    blindSpots: pages[0]?.blindSpots ?? [],
    unreadLists: lists.size > 0 ? [...lists] : undefined,
  };
}

export function limitSentences(
  { keptSince, unreadable, blindSpots, unreadLists = [] }: LedgerAnswer,
  timeText: (at: string) => string,
): string[] {
  const days = [...groupBy(unreadable, ({ day }) => day)].map(([day, [first, ...others]]) => {
    const more = others.length > 0 ? ` So it is with ${counted(others.length, 'more file')} of that day.` : '';
    return plainText(
      `The ledger of ${day} is partly unreadable, so entries may be missing. ${first?.key}: ${first?.why}${more}`,
    );
  });
  const spots = blindSpots.map(({ from, until, why }) => {
    const when =
      from === until ? `at ${timeText(from)}` : `from ${timeText(from)} ${until ? `to ${timeText(until)}` : 'on'}`;
    return `Changes may be missing ${when}. ${why}`;
  });
  const lists = unreadLists.map(
    (id) => `The prefix list ${id} cannot be read. It counts as the internet here, and may never have been.`,
  );
  return [
    ...(keptSince ? [`The ledger begins at ${timeText(keptSince)}, and knows nothing earlier.`] : []),
    ...spots,
    ...days,
    ...lists,
  ];
}
