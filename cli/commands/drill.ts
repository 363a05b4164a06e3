import { constants } from 'node:os';
import { plainText } from '../../core/alerts/plain-text.js';
import { type DrillOptions, type Played, play } from '../drill/play.js';
import { ScratchGroup } from '../drill/scratch-group.js';
import { EXIT } from '../failure.js';
import type { Session } from '../session.js';
import type { Colours } from '../terminal.js';
import { flagsText } from '../text/commands.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
type Signal = (typeof SIGNALS)[number];

export async function drill(session: Session, options: DrillOptions): Promise<number> {
  const { terminal } = session;
  const group = new ScratchGroup(session);
  const stop = new AbortController();
  // It stays for a second signal too: under npx, one Ctrl-C can arrive twice.
  const interrupt = (signal: Signal): void => {
    terminal.note('Stopping. Cleaning up first...');
    stop.abort(signal);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);

  let played: Played | undefined;
  let cleanedUp: boolean;
  try {
    played = await play(session, group, options, stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    cleanedUp = await cleanUp(session, group);
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }

  const result = { ...(played ?? { outcome: 'interrupted' }), groupId: group.id ?? null, cleanedUp };
  terminal.answer(result, (colours) => (played ? verdictLines(played, colours) : ['The drill was interrupted.']));
  if (!played) return 128 + constants.signals[stop.signal.reason as Signal];
  return played.outcome === 'passed' && cleanedUp ? EXIT.ok : EXIT.attention;
}

async function cleanUp({ terminal, access }: Session, group: ScratchGroup): Promise<boolean> {
  try {
    const deleted = await group.delete();
    if (deleted) terminal.note(`Deleted ${deleted}.`);
    return true;
  } catch (error) {
    const aws = `aws${flagsText({ profile: access.profile, region: access.region })} ec2`;
    const lookUp = `"$(${aws} describe-security-groups --filters Name=group-name,Values=${group.name} --query 'SecurityGroups[0].GroupId' --output text)"`;
    terminal.note(({ red }) => [
      red(`The scratch group ${group.name} could not be deleted. ${(error as Error).message}`),
      'Delete it with:',
      `  ${aws} delete-security-group --group-id ${group.id ?? lookUp}`,
    ]);
    return false;
  }
}

function verdictLines(played: Played, { bold, green, red }: Colours): string[] {
  if (played.outcome === 'passed') {
    return [
      bold(green(`Drill passed: ${played.seconds.toFixed(1)} s from the failed call to restored rules.`)),
      'Check that its "restored" alert reached you: the drill cannot see your inbox or your channels.',
    ];
  }
  return [
    bold(red(`Drill failed. Broken link: ${played.brokenLinks.join(' or ')}.`)),
    ...played.why.map((sentence) => `  ${plainText(sentence)}`),
  ];
}
