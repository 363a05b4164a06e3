import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import type { LedgerAnswer } from '../../functions/control/ledger-answers.js';

/** What several pages could not show, each file once. */
export function limitsOf(pages: readonly LedgerAnswer[]): LedgerAnswer {
  const files = new Map(pages.flatMap(({ unreadable }) => unreadable).map((file) => [file.key, file]));
  return { keptSince: pages[0]?.keptSince, unreadable: [...files.values()] };
}

export function limitSentences({ keptSince, unreadable }: LedgerAnswer, timeText: (at: string) => string): string[] {
  const days = [...groupBy(unreadable, ({ day }) => day)].map(([day, [first, ...others]]) => {
    const more = others.length > 0 ? ` So it is with ${counted(others.length, 'more file')} of that day.` : '';
    return plainText(
      `The ledger of ${day} is partly unreadable, so entries may be missing. ${first?.key}: ${first?.why}${more}`,
    );
  });
  return [...(keptSince ? [`The ledger begins at ${timeText(keptSince)}, and knows nothing earlier.`] : []), ...days];
}
