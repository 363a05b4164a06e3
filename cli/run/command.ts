import { basename } from 'node:path';
import pMap from 'p-map';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import type { RequestFor } from '../../core/payloads/request.js';
import { among, without } from '../../core/rules/diff.js';
import { DAY, SECOND } from '../../core/time.js';
import type { FailedDeploy } from '../../functions/control/answers.js';
import { EXIT, Failure } from '../failure.js';
import { callerIdentity } from '../identity.js';
import type { Session } from '../session.js';
import type { Terminal } from '../terminal.js';
import { withDeadline } from './deadline.js';
import { PASSED_ON, runToItsEnd } from './deploy-process.js';
import { type PlannedGroup, plannedGroups } from './planned-groups.js';
import { aftermathLines, mismatchLine, NOT_REPORTED, staleLine, UNWATCHED, unansweredLines } from './text.js';

const BEFORE_DEPLOY = 20 * SECOND;
const AFTER_DEPLOY = 90 * SECOND;
const AT_ONCE = { concurrency: 4 };
/** EC2's reads lag, and the guard may be at work on the group. */
const ASKS_AGAIN_AFTER = [SECOND, 2 * SECOND];

interface Watch {
  session: Session;
  caller: string;
  /** Each with only those rules to revoke that it had when the deploy began. */
  groups: PlannedGroup[];
}

/** Gives the command's own exit code. Everything that this prints goes to standard error. */
export async function runDeploy(
  command: string[],
  plans: string[],
  connect: () => Promise<Session>,
  terminal: Terminal,
): Promise<number> {
  const planned = plannedGroups(plans);
  const say = (lines: string[]): void => terminal.note(() => lines.map((line) => `sg-guardrail: ${line}`));
  const causeOf = (error: unknown): string =>
    planned.reduce((text, { groupId, label }) => text.replaceAll(groupId, label), plainText((error as Error).message));

  const startedAt = performance.now();
  const watch =
    planned.length === 0
      ? undefined
      : await withDeadline(BEFORE_DEPLOY, beginWatch(planned, connect, causeOf)).catch((error) => {
          say([`The guardrail could not be reached. ${causeOf(error)}`, UNWATCHED]);
        });
  say(watch?.warnings ?? []);

  const { exitCode, failure } = await runToItsEnd(command);
  if (failure) say([`${plainText(command[0] ?? '')} ${failure}.`]);
  if (exitCode === 0 || failure) return exitCode;
  if (!watch || watch.groups.length === 0) {
    say([
      planned.length === 0
        ? 'The deploy failed. Its plan revokes no rule, so the guardrail was not asked.'
        : NOT_REPORTED,
    ]);
    return exitCode;
  }

  say([`The deploy failed. Asking the guardrail about ${counted(watch.groups.length, 'group')}.`]);
  const seconds = (): number => Math.min(Math.ceil((performance.now() - startedAt) / SECOND), DAY / SECOND);
  const tell = async (group: PlannedGroup): Promise<void> => {
    const tool =
      group.tool === 'terraform' && command.some((word) => /^tofu(\.exe)?$/.test(basename(word)))
        ? 'opentofu'
        : group.tool;
    const lines = await report(watch, group, tool, seconds).then(
      (answer) => aftermathLines(watch.session, group, answer),
      (error) =>
        group.isDeleted && error.exitCode === EXIT.badInput
          ? [`${group.label}: deleted, as planned.`]
          : unansweredLines(watch.session, group, causeOf(error)),
    );
    say(lines);
  };
  await withDeadline(AFTER_DEPLOY, pMap(watch.groups, tell, AT_ONCE), PASSED_ON).catch((error) =>
    say([
      `The guardrail has not answered for every group. ${causeOf(error)}`,
      `To see what is lost: ${watch.session.commandLine('status')}`,
    ]),
  );
  return exitCode;
}

/** Only a read from before the deploy can tell a rule that it revoked from one that somebody had just closed. */
async function beginWatch(
  planned: PlannedGroup[],
  connect: () => Promise<Session>,
  causeOf: (error: unknown) => string,
): Promise<Watch & { warnings: string[] }> {
  const session = await connect();
  const warnings: string[] = [];
  const asItIs = async (group: PlannedGroup): Promise<PlannedGroup[]> => {
    try {
      const { removed } = await session.control({ action: 'diff', groupId: group.groupId });
      const lacked = among(group.revokes, removed);
      if (lacked.length > 0) warnings.push(staleLine(group, lacked));
      return [{ ...group, revokes: without(group.revokes, lacked), lacked }];
    } catch (error) {
      if (!(error instanceof Failure && error.exitCode === EXIT.badInput)) throw error;
      warnings.push(mismatchLine(session, group, causeOf(error)));
      return [];
    }
  };
  const [caller, groups] = await Promise.all([callerIdentity(session.access), pMap(planned, asItIs, AT_ONCE)]);
  return { session, caller, groups: groups.flat(), warnings };
}

async function report(
  { session, caller }: Watch,
  { groupId, revokes, authorizes }: PlannedGroup,
  tool: RequestFor<'deploy-failed'>['tool'],
  seconds: () => number,
): Promise<FailedDeploy> {
  const ask = (): Promise<FailedDeploy> =>
    session.control({ action: 'deploy-failed', groupId, revokes, authorizes, seconds: seconds(), tool, caller });
  const replacesRules = among(revokes, authorizes).length > 0;
  for (const pause of ASKS_AGAIN_AFTER) {
    const answer = await ask().catch((error) => (error.exitCode === EXIT.broken ? undefined : Promise.reject(error)));
    const showsLoss = answer && answer.restored.length + answer.lost.length > 0 && answer.pending.length === 0;
    if (answer && (showsLoss || !replacesRules)) return answer;
    await session.clock.sleep(pause);
  }
  return ask();
}
