import { clockTime } from '../../core/alerts/story.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import type { Report } from '../../core/ledger/report.js';
import { timelineOf } from '../../core/ledger/timeline.js';
import { gravestFirst, totalsOf } from '../../core/ledger/totals.js';
import { ruleKey } from '../../core/rules/rule.js';
import { isoTime } from '../../core/time.js';
import type { Cut } from '../../functions/control/answers.js';
import type { LedgerPage } from '../../functions/control/ledger-answers.js';
import { cutLines, cutOf } from '../cut.js';
import { EXIT, Failure } from '../failure.js';
import { limitSentences, limitsOf } from '../ledger/limits.js';
import type { PeriodOptions } from '../ledger/period.js';
import { pagesOf } from '../pages.js';
import type { Session } from '../session.js';

/** A report is built in memory. This many rules take about a gigabyte. */
const MOST_RULES = 3_000_000;

/** `isWhole` is false if part of the ledger could not be read. */
export async function readReport(
  session: Session,
  { since, until }: PeriodOptions,
  groupId: string | undefined,
): Promise<{ report: Report; isWhole: boolean }> {
  const { control, terminal, clock, install, access } = session;
  const pages: (LedgerPage & Cut)[] = [];
  let [count, rules] = [0, 0];
  for await (const page of pagesOf((nextToken) => control({ action: 'ledger', since, until, groupId, nextToken }))) {
    pages.push(page);
    count += page.entries.length;
    rules += page.entries.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
    if (rules > MOST_RULES) throw tooLarge(page.entries.at(-1)?.time ?? since);
    if (page.nextToken) terminal.progress('Reading the ledger...', counted(count, 'line'));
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

function tooLarge(reached: string): Failure {
  const limit = MOST_RULES.toLocaleString('en-US');
  const advice = `Name a group, or make one report from ${clockTime(reached)} on and others for the time before.`;
  return new Failure(EXIT.badInput, `The changes of that period name more than the limit of ${limit} rules. ${advice}`);
}
