import type { Entry } from '../../core/ledger/entry.js';
import { timelineOf } from '../../core/ledger/timeline.js';
import { gravestFirst, totalsOf } from '../../core/ledger/totals.js';
import type { Replay } from '../../core/replay/replay.js';
import type { Rule } from '../../core/rules/rule.js';
import { reportPage } from '../report/html/page.js';
import { alertsSentence, sectionsOf, sourcesSentence } from './sections.js';

/** The page of `report`. `entries` has a list for each group. */
export function replayPage(
  replay: Replay,
  entries: readonly Entry[][],
  isExposure: (rule: Rule) => boolean,
  policy: string | undefined,
): string {
  const { account, region, since, until, warnings } = replay;
  const period = { since: Date.parse(since), until: Date.parse(until) };
  const groups = gravestFirst(entries.map((some) => timelineOf(some, period, isExposure)));
  return reportPage(
    { account, region, since, until, totals: totalsOf(groups), warnings, groups },
    {
      title: 'What the guardrail would have done',
      lead: `${sourcesSentence(replay, policy)} ${alertsSentence(replay)} The lost traffic is what was really lost, with no restore.`,
      hypothetical: true,
      sections: sectionsOf(replay),
    },
  );
}
