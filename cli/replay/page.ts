import { gravestFirst, totalsOf } from '../../core/ledger/totals.js';
import type { Replay } from '../../core/replay/replay.js';
import { type GroupStory, pastTimeline } from '../../core/replay/timeline.js';
import type { Rule } from '../../core/rules/rule.js';
import { reportPage } from '../report/html/page.js';
import { sectionsOf, sourcesSentence } from './sections.js';
import { hasUnknown, totalsSentences } from './totals.js';

/** The page of `report`. */
export function replayPage(
  replay: Replay,
  stories: readonly GroupStory[],
  isExposure: (rule: Rule) => boolean,
  policy: string | undefined,
): Iterable<string> {
  const { account, region, since, until, warnings } = replay;
  const period = { since: Date.parse(since), until: Date.parse(until) };
  const groups = gravestFirst(stories.map((story) => pastTimeline(story, period, isExposure)));
  return reportPage(
    { account, region, since, until, totals: totalsOf(groups), warnings, groups },
    {
      title: 'What the guardrail would have done',
      lead: [sourcesSentence(replay, policy), ...totalsSentences(replay)].join(' '),
      hypothetical: true,
      atLeast: hasUnknown(replay),
      sections: sectionsOf(replay),
    },
  );
}
