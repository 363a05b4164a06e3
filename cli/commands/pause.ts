import type { Pauses } from '../../functions/control/answers.js';
import { EXIT } from '../failure.js';
import { findGroup } from '../groups.js';
import type { Session } from '../session.js';
import { pauseText } from '../text/pauses.js';

export async function pause(
  session: Session,
  group: string | undefined,
  options: { minutes: number; reason?: string },
): Promise<number> {
  const groupId = group === undefined ? undefined : await findGroup(session, group);
  const answer = await session.control({ action: 'pause', groupId, ...options });
  show(session, answer, 'Paused. Alerts go on, and what is lost meanwhile is not restored when the pause ends.');
  return EXIT.ok;
}

export async function resume(
  session: Session,
  group: string | undefined,
  options: { reason?: string },
): Promise<number> {
  const groupId = group === undefined ? undefined : await findGroup(session, group);
  const answer = await session.control({ action: 'resume', groupId, ...options });
  const nothing = groupId ? `${groupId} had no pause of its own.` : 'Nothing was paused.';
  show(session, answer, answer.outcome === 'resumed' ? 'Resumed.' : nothing);
  const stillPaused = answer.pauses.some((entry) => entry.groupId === null);
  return stillPaused ? EXIT.attention : EXIT.ok;
}

function show({ terminal, clock }: Session, answer: Pauses, headline: string): void {
  terminal.answer(answer, ({ yellow }) => [
    headline,
    ...answer.pauses.map((entry) => yellow(`  No automatic restores for ${pauseText(entry, clock.now())}`)),
  ]);
}
