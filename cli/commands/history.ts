import { callerText } from '../../core/alerts/caller-text.js';
import type { History, SnapshotEntry } from '../../functions/control/answers.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import type { Session } from '../session.js';
import { readHistory } from '../snapshots.js';
import type { Colours } from '../terminal.js';
import { countsText, groupText } from '../text/rules.js';
import { momentText } from '../text/times.js';

const CAUSES: Record<SnapshotEntry['cause'], string> = {
  'first-seen': 'first seen',
  'long-standing': 'stood until the next change',
  change: 'changed',
  'known-good': 'known good, kept for an incident',
  'before-restore': 'before a restore',
  restore: 'restored',
  accept: 'accepted',
};

export async function history(session: Session, group: string, { limit }: { limit: number }): Promise<number> {
  const answer = await readHistory(session, await findGroup(session, group), limit);
  session.terminal.answer(answer, (colours) => timeline(answer, session.clock.now(), colours));
  return EXIT.ok;
}

function timeline(answer: History, now: number, colours: Colours): string[] {
  const name = colours.bold(groupText(answer));
  if (answer.snapshots.length === 0) return [`${name} has no snapshot yet. \`sg-guardrail sweep\` takes the first.`];
  return [
    `${name}, newest first`,
    ...answer.snapshots.flatMap((snapshot, index) => [index === 0 ? '' : '|', ...entryLines(snapshot, now, colours)]),
    ...(answer.nextToken ? [':', 'There are older snapshots. A higher --limit shows them.'] : []),
  ];
}

function entryLines(entry: SnapshotEntry, now: number, { bold, cyan, green, red }: Colours): string[] {
  const { caller, callers, rules } = entry;
  const moved = ({ added, removed }: Pick<SnapshotEntry, 'added' | 'removed'>): (string | false)[] => [
    added > 0 && green(`+${added}`),
    removed > 0 && red(`-${removed}`),
  ];
  const shares = callers?.map((share) =>
    ['|  ', ...moved(share), `by ${callerText(share.caller)}`].filter(Boolean).join(' '),
  );
  return [
    [`o ${momentText(entry.time, now)} `, bold(CAUSES[entry.cause]), ...moved(entry)].filter(Boolean).join(' '),
    `|   ${cyan(entry.id)}  ${countsText(rules)}`,
    ...(shares ?? (caller ? [`|   by ${callerText(caller)}`] : [])),
  ];
}
