import { counted } from '../../core/counted.js';
import type { Cut } from '../../functions/control/answers.js';
import type { ChangesPage } from '../../functions/control/ledger-answers.js';
import { cutOf } from '../cut.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import { changeLines } from '../ledger/change-lines.js';
import { limitSentences, limitsOf } from '../ledger/limits.js';
import { type PeriodOptions, periodOf } from '../ledger/period.js';
import { pagesOf } from '../pages.js';
import type { Session } from '../session.js';
import type { Colours } from '../terminal.js';
import { accessText, groupText } from '../text/rules.js';
import { timeText } from '../text/times.js';

interface Options extends PeriodOptions {
  caller?: string;
  openToWorld?: boolean;
  limit: number;
}

const PAGE = 1000;

export async function changes(session: Session, group: string | undefined, options: Options): Promise<number> {
  const { terminal, control } = session;
  const { caller, openToWorld, limit } = options;
  const period = periodOf(session, options);
  const groupId = group === undefined ? undefined : await findGroup(session, group);
  const request = { action: 'changes', ...period, groupId, caller, openToWorld } as const;
  const pages: (ChangesPage & Cut)[] = [];
  let count = 0;
  for await (const page of pagesOf((nextToken) =>
    control({ ...request, limit: Math.min(limit - count, PAGE), nextToken }),
  )) {
    pages.push(page);
    count += page.changes.length;
    if (count >= limit || !page.nextToken) break;
    terminal.progress('Reading the ledger...', counted(count, 'change'));
  }
  const answer = {
    changes: pages.flatMap((page) => page.changes),
    openNow: pages[0]?.openNow,
    nextToken: pages.at(-1)?.nextToken,
    ...limitsOf(pages),
    ...cutOf(pages),
  };
  terminal.answer(answer, (colours) => lines(answer, { ...options, ...period }, colours));
  const mayBeExposed =
    count + (answer.openNow?.length ?? 0) + answer.blindSpots.length > 0 || endsBeforeLedger(period, answer);
  return (openToWorld && mayBeExposed) || answer.unreadable.length > 0 || answer.cut ? EXIT.attention : EXIT.ok;
}

/** To only begin before it is no fault: a scheduled `--since 400d` would fail on every run. */
function endsBeforeLedger({ until }: PeriodOptions, { keptSince }: ChangesPage): boolean {
  return until !== undefined && keptSince !== undefined && until < keptSince;
}

function noChangeText(answer: ChangesPage, options: Options): string {
  if (endsBeforeLedger(options, answer)) return 'The ledger knows nothing of that time.';
  const who = options.caller === undefined ? '' : ' by that caller';
  const when = answer.keptSince ? `the part of that time from ${timeText(answer.keptSince)} on` : 'that time';
  const what = options.openToWorld ? ' that opened a sensitive port to the internet, or closed one' : '';
  return `The ledger has no change${who} in ${when}${what}.`;
}

function lines(answer: ChangesPage, options: Options, colours: Colours): string[] {
  const { openToWorld, until } = options;
  const { red, yellow } = colours;
  const openNow = (answer.openNow ?? []).flatMap((group) =>
    group.rules.map((rule) => red(`Open now: ${groupText(group)} has ${accessText(rule)}`)),
  );
  return [
    ...answer.changes.flatMap((change, position) => [...(position > 0 ? [''] : []), ...changeLines(change, colours)]),
    ...(answer.changes.length === 0 ? [noChangeText(answer, options)] : []),
    ...(answer.nextToken ? ['', yellow('There may be older changes. A higher --limit shows them.')] : []),
    ...(openToWorld ? ['', ...(openNow.length > 0 ? openNow : ['None is open now.'])] : []),
    ...(openToWorld && until
      ? [yellow('A port that was open throughout the period, and has been closed since, shows only without --until.')]
      : []),
    ...limitSentences(answer, timeText).flatMap((sentence) => ['', yellow(sentence)]),
  ];
}
