import { plainText } from '../../core/alerts/plain-text.js';
import { countByDirection, DIRECTIONS, inDirection } from '../../core/rules/rule.js';
import type { Shown } from '../../functions/control/ledger-answers.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import { limitSentences } from '../ledger/limits.js';
import type { Session } from '../session.js';
import type { Colours } from '../terminal.js';
import { row } from '../text/row.js';
import { countsText, describedText, groupText } from '../text/rules.js';
import { timeText } from '../text/times.js';
import { understoodTime } from '../typed-time.js';

export async function show(session: Session, group: string, options: { at?: string }): Promise<number> {
  const at = options.at === undefined ? undefined : understoodTime(session, '--at', options.at);
  const answer = await session.control({ action: 'show', groupId: await findGroup(session, group), at });
  session.terminal.answer(answer, (colours) => lines(answer, at !== undefined, colours));
  return answer.unreadable.length > 0 ? EXIT.attention : EXIT.ok;
}

function lines(answer: Shown, hasTime: boolean, { bold, yellow }: Colours): string[] {
  const { at, vpcId, tags, rules, deletedAt, doubts } = answer;
  const tagTexts = Object.entries(tags).map(([key, value]) => plainText(`${key} = ${value}`));
  const when = deletedAt && !hasTime ? 'when it was deleted' : `at ${timeText(at)}`;
  return [
    `${bold(groupText(answer))} ${when}`,
    ...(deletedAt ? [row('Deleted', timeText(deletedAt))] : []),
    ...(vpcId ? [row('VPC', plainText(vpcId))] : []),
    ...tagTexts.map((text, position) => row(position === 0 ? 'Tags' : '', text)),
    row(
      'Rules',
      deletedAt && hasTime ? 'none: for its last ones, leave out --at' : countsText(countByDirection(rules)),
    ),
    ...DIRECTIONS.flatMap((direction) => inDirection(rules, direction)).map((rule) => `    ${describedText(rule)}`),
    ...[...doubts.map(plainText), ...limitSentences(answer, timeText)].map(yellow),
  ];
}
