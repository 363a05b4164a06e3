import { clockTime } from '../../core/alerts/story.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import type { Entry } from '../../core/ledger/entry.js';
import type { Report } from '../../core/ledger/report.js';
import { timelineOf } from '../../core/ledger/timeline.js';
import { gravestFirst, totalsOf } from '../../core/ledger/totals.js';
import { ruleKey } from '../../core/rules/rule.js';
import { isoTime } from '../../core/time.js';
import type { Cut } from '../../functions/control/answers.js';
import type { LedgerPage } from '../../functions/control/ledger-answers.js';
import { cutLines, cutOf } from '../cut.js';
import { badInput, type Failure } from '../failure.js';
import { limitSentences, limitsOf } from '../ledger/limits.js';
import type { PeriodOptions } from '../ledger/period.js';
import { pagesOf } from '../pages.js';
import type { Session } from '../session.js';

/** A report is built in memory. At both limits it fits the 2 GB that Node allows itself on a machine of 8 GB. */
const MOST = { entries: 400_000, rules: 2_500_000 };

/** `isWhole` is false if part of the ledger could not be read. */
export async function readReport(
  session: Session,
  { since, until }: PeriodOptions,
  groupId: string | undefined,
): Promise<{ report: Report; isWhole: boolean }> {
  const { control, terminal, clock, install, access } = session;
  const pages: (LedgerPage & Cut)[] = [];
  const counts = { entries: 0, rules: 0 };
  for await (const page of pagesOf((nextToken) => control({ action: 'ledger', since, until, groupId, nextToken }))) {
    pages.push(page);
    counts.entries += page.entries.length;
    counts.rules += page.entries.reduce((sum, entry) => sum + rulesIn(entry), 0);
    for (const what of ['entries', 'rules'] as const) {
      if (counts[what] > MOST[what]) throw tooLarge(what);
    }
    if (page.nextToken) terminal.progress('Reading the ledger...', counted(counts.entries, 'line'));
  }
  const entries = pages.flatMap((page) => page.entries).reverse();
  const exposures = new Set(pages.flatMap((page) => page.exposures));
  const period = {
    since: Date.parse(since),
    until: until ? Date.parse(until) : clock.now(),
    readUntil: pages[0]?.readUntil,
  };
  const groups = gravestFirst(
    [...groupBy(entries, (entry) => entry.groupId).values()].map((some) =>
      timelineOf(some, period, (rule) => exposures.has(ruleKey(rule))),
    ),
  );
  const [limits, cut] = [limitsOf(pages), cutLines(cutOf(pages))];
  const warnings = [...limitSentences(limits, clockTime), ...cut];
  const place = { account: install.account, region: access.region, since, until: isoTime(period.until) };
  return {
    report: { ...place, totals: totalsOf(groups), warnings, groups },
    isWhole: limits.unreadable.length + cut.length === 0,
  };
}

function rulesIn({ added, removed, requested = [], alert }: Entry): number {
  return added.length + removed.length + requested.length + (alert?.lost.length ?? 0);
}

function tooLarge(what: keyof typeof MOST): Failure {
  const limit = `${MOST[what].toLocaleString('en-US')} ${what}`;
  const advice = 'Name a group, or give a shorter period with --since and --until.';
  return badInput(`The ledger of that period has more than the limit of ${limit}. ${advice}`);
}
