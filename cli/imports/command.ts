import { plainText } from '../../core/alerts/plain-text.js';
import { groupBy } from '../../core/group-by.js';
import { GROUP_ID } from '../../core/rules/group.js';
import type { Rule } from '../../core/rules/rule.js';
import { isChanging } from '../check/calls.js';
import { EXIT } from '../failure.js';
import type { Terminal } from '../terminal.js';
import { flagsText } from '../text/commands.js';
import { blocksFor } from './blocks.js';
import { handOver, type Move } from './hand-over.js';
import { readPlansAndRules } from './inputs.js';
import type { PlanInput } from './plan-input.js';
import { stepsFor } from './steps.js';

interface Options {
  account?: string;
  live?: boolean;
  profile?: string;
  region?: string;
}

/** The blocks go to standard output, so that it can be saved as a file of code. The steps go to standard error. */
export async function runImports(files: string[], options: Options, terminal: Terminal): Promise<number> {
  const { plans, live } = await readPlansAndRules(files, options);
  const awsFlags = flagsText({ profile: options.profile, region: options.region });
  let exitCode: number = EXIT.ok;
  for (const plan of plans) {
    const moves = movesFor(plan, live);
    const problems = moves.flatMap((move) =>
      move.kind === 'problem' ? plainText(`Not handled: ${move.address}. ${move.why}`) : [],
    );
    const blocks = blocksFor(moves, plan);
    const file = plainText(plan.file);
    if (blocks.length > 0)
      terminal.answer({}, () => [
        `# Written by sg-guardrail imports, for the root module of ${file}.`,
        '',
        ...blocks.slice(0, -1),
      ]);
    const steps =
      moves.length > problems.length
        ? stepsFor(moves, plan, blocks.length > 0, awsFlags)
        : problems.length > 0
          ? []
          : ['Nothing to hand back: the plan neither adds nor revokes a rule that EC2 holds and the code keeps.'];
    const warning = problems.length > 0 ? ['An apply may still fail on those, or revoke their rules.'] : [];
    terminal.note(({ bold, yellow }) => [bold(`For ${file}:`), ...[...problems, ...warning].map(yellow), ...steps]);
    if (problems.length > 0) exitCode = EXIT.attention;
  }
  return exitCode;
}

function movesFor(plan: PlanInput, live: Map<string, Rule[]>): Move[] {
  const existing = plan.sightings.filter(({ id }) => GROUP_ID.test(id));
  return [...groupBy(existing, ({ id }) => id)].flatMap(([groupId, all]): Move[] => {
    const rules = live.get(groupId);
    if (rules) return handOver(groupId, all, rules, plan);
    const changing = all.flatMap(({ owners = [] }) => owners).find(isChanging);
    // A listing of rules has no entry for a group that has none.
    const why =
      'Its group is not among those that were read. It may be in another account or region, or have no rule at all.';
    return changing ? [{ kind: 'problem', groupId, address: changing.place.address, why }] : [];
  });
}
